"""How much input is read. Each limit is far above what users bring, and input past it is refused before it is held."""

MAX_FILE_BYTES = 200_000_000  # of one document or image, unpacked
MAX_TEXT_BYTES = 5_000_000  # of a manuscript's text: some 800,000 words
MAX_XML_BYTES = 50_000_000  # of an article's markup, or a Word document's
MAX_UNPACKED_BYTES = 500_000_000  # of a whole Word document, workbook or PDF
MAX_PAGES = 1_000
MAX_NESTING = 20  # of LaTeX's \input
MAX_PIXELS = 80_000_000  # the largest detectors give about 20 million
