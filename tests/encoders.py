"""Tiny transformers with random weights, saved as the hub's are."""

import string

import sentencepiece
import tokenizers
import torch
import transformers

from support import TRAIN

WINDOW = 24  # positions


def save_bert(folder, kind="bert", alphabet=string.ascii_lowercase, **sizes):
    """Or another kind of network, with BERT's tokeniser."""
    letters = [*alphabet, *("##" + letter for letter in alphabet)]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "dog", ".", *letters]
    tokenizer = transformers.BertTokenizer({piece: number for number, piece in enumerate(pieces)})
    return _save(folder, tokenizer, kind, **sizes)


def save_roberta(folder):
    learned = tokenizers.ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    learned.train([str(TRAIN)], 400, special_tokens=special, show_progress=False)
    folder.mkdir(exist_ok=True)
    learned.save_model(str(folder))
    return _save(folder, transformers.RobertaTokenizer.from_pretrained(folder), "roberta")


def save_modernbert(folder):
    """Its tokeniser is a bare tokenizer.json, which ignores `add_prefix_space`."""
    learned = tokenizers.ByteLevelBPETokenizer()
    learned.train([str(TRAIN)], 400, special_tokens=["[PAD]", "[CLS]"], show_progress=False)
    learned.post_processor = tokenizers.processors.BertProcessing(("[CLS]", 1), ("[CLS]", 1))
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=learned._tokenizer)
    return _save(folder, tokenizer, "modernbert", pad_token_id=0)


def save_xlnet(folder):
    """Its tokeniser is a bare SentencePiece file, and its positions have no limit."""
    special = {"user_defined_symbols": "<cls>,<sep>,<pad>,<mask>,<eod>,<eop>", "minloglevel": 2}
    sentencepiece.SentencePieceTrainer.train(
        input=TRAIN, model_prefix=folder / "spiece", vocab_size=150, **special
    )
    config = transformers.XLNetConfig(vocab_size=150, d_model=8, n_layer=4, n_head=2, d_inner=8)
    config.initializer_range = 0.5
    torch.manual_seed(0)
    transformers.XLNetModel(config).save_pretrained(folder)
    return folder


def _save(folder, tokenizer, kind, **changes):
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    sizes |= {"num_hidden_layers": 4, "max_position_embeddings": WINDOW, "initializer_range": 0.5}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(
        kind, **{"vocab_size": len(tokenizer)} | sizes | changes
    )
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
