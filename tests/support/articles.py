"""Made-up articles and PubMed records that pass the corpus's filters."""

# PMC1 to PMC18 hold papers of every split.
PAPERS = 18
DRUGS = "aspirin insulin heparin statin morphine caffeine nicotine codeine penicillin".split()  # noqa: SIM905
ORGANS = ["kidney", "liver", "retina", "pancreas"]


def topic(number):
    return DRUGS[number % len(DRUGS)], ORGANS[number % len(ORGANS)]


def objective(number):
    drug, organ = topic(number)
    return (
        f"The aim of this study was to investigate whether {drug} reduces fibrosis of the {organ} in diabetic adults."
    )


def citing(number):
    drug, organ = topic(number)
    return f"Earlier trials found that {drug} lowers inflammation of the {organ} in several cohorts of older patients."


def body(number):
    drug, organ = topic(number)
    filler = "Samples were stored in the dark at room temperature, " + "weighed and washed and dried again, " * 7
    return {
        "Methods": [f"We measured tissue stiffness (TS) of the {organ} in 120 adults who were given {drug}."]
        + [f"{filler}and counted on day {day}." for day in range(3)],
        "Results": [f"In the {organ}, {drug} lowered TS by 2.5 units and reduced fibrosis in diabetic adults."]
        + ["See the table of values."] * 170,
        "Discussion": [f"Our trial shows that {drug} protects the {organ} from fibrosis over many years of use."],
    }


def jats(number, journal="Nature Tests"):
    drug, organ = topic(number)
    mark = '<xref ref-type="bibr" rid="r{0}">{0}</xref>'.format
    introduction = (
        f"{citing(number)[:-1]} [{mark(1)}]. "
        f"Some drugs harm the skin [{mark(1)}] while quite a few other drugs are known to harm the bones [{mark(2)}]. "
        f"{objective(number)}"
    )
    sections = {"Introduction": [introduction], **body(number), "Conclusions": ["It works well in all of the adults."]}
    return (
        f"<article><front><journal-meta><journal-title>{journal}</journal-title></journal-meta><article-meta>"
        f'<article-id pub-id-type="pmcid">PMC{number}</article-id>'
        f"<title-group><article-title>Fibrosis of the {organ} after {drug}: {number}</article-title></title-group>"
        f"<abstract><p>We gave {drug} to adults and saw less fibrosis of the {organ}.</p></abstract>"
        "</article-meta></front><body>"
        + "".join(f"<sec><title>{name}</title><p>{' '.join(text)}</p></sec>" for name, text in sections.items())
        + f'</body><back><ref-list><ref id="r1"><article-title>{cited_title(number)}</article-title>'
        f'<pub-id pub-id-type="pmid">{100 + number}</pub-id></ref><ref id="r2"/></ref-list></back></article>'
    ).encode()


def cited_title(number):
    return "Inflammation of the {1} under {0}".format(*topic(number))


def cited_abstract(number):
    drug, organ = topic(number)
    method = "Each of the visits took place in the morning, " + "with a short rest and a long walk, " * 5
    result = f"In older patients {drug} lowered inflammation of the {organ} in every cohort that was followed."
    return f"{method}in spring. {method}in autumn. {result}"


def pubmed_xml(numbers):
    records = (
        f"<PubmedArticle><MedlineCitation><PMID>{100 + number}</PMID><Article>"
        f"<ArticleTitle>{cited_title(number)}</ArticleTitle>"
        f"<Abstract><AbstractText>{cited_abstract(number)}</AbstractText></Abstract>"
        "</Article></MedlineCitation></PubmedArticle>"
        for number in numbers
    )
    return f"<PubmedArticleSet>{''.join(records)}</PubmedArticleSet>".encode()


def corpus(folder, papers=PAPERS):
    """The folder of articles, and the file of cited abstracts."""
    (folder / "articles").mkdir()
    for number in range(1, papers + 1):
        (folder / "articles" / f"{number:02d}.xml").write_bytes(jats(number))
    (folder / "pubmed.xml").write_bytes(pubmed_xml(range(1, papers + 1)))
    return folder / "articles", folder / "pubmed.xml"


def tiny_bart(folder):
    """An untrained BART over the made-up articles' words."""
    from tokenizers import ByteLevelBPETokenizer, processors
    from transformers import BartConfig, BartForConditionalGeneration, PreTrainedTokenizerFast, set_seed

    special = ["<s>", "<pad>", "</s>"]
    bpe = ByteLevelBPETokenizer()
    texts = (f"{jats(number).decode()} {cited_abstract(number)}" for number in range(PAPERS))
    bpe.train_from_iterator(texts, 700, special_tokens=special, show_progress=False)
    bpe.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    names = dict(zip(("bos_token", "pad_token", "eos_token"), special, strict=True))
    PreTrainedTokenizerFast(tokenizer_object=bpe._tokenizer, **names).save_pretrained(folder)
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 32}
    sizes = {f"{side}_{name}": size for side in ("encoder", "decoder") for name, size in sizes.items()}
    set_seed(0)
    config = BartConfig(
        vocab_size=bpe.get_vocab_size(), d_model=32, max_position_embeddings=512, init_std=0.3, dropout=0.0, **sizes
    )
    BartForConditionalGeneration(config).save_pretrained(folder)
    return folder
