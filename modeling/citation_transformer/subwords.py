"""The byte-pair encoding of the thesis (5.2)."""

from collections.abc import Iterable, Sequence

from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

VOCABULARY_SIZE = 16_000
PAD, BOS, EOS, UNK = "<pad>", "<s>", "</s>", "<unk>"
WORD_START = "▁"  # begins the first subword of each word, as in SentencePiece


def train_bpe(sentences: Iterable[str], vocabulary_size: int = VOCABULARY_SIZE) -> Tokenizer:
    """Fit the encoding on prepared sentences. A small corpus gives fewer pieces than asked for."""
    tokenizer = Tokenizer(models.BPE(unk_token=UNK))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace(WORD_START)
    tokenizer.decoder = decoders.Metaspace(WORD_START)
    trainer = trainers.BpeTrainer(vocab_size=vocabulary_size, special_tokens=[PAD, BOS, EOS, UNK], show_progress=False)
    tokenizer.train_from_iterator(sentences, trainer)
    return tokenizer


def subword_counts(tokenizer: Tokenizer, sentences: Sequence[str]) -> list[int]:
    return [len(encoding) for encoding in tokenizer.encode_batch_fast(list(sentences), add_special_tokens=False)]
