"""Tiny transformers with random weights, saved as the hub's are."""

import string

import tokenizers
import torch
import transformers

from support import TRAIN

WINDOW = 24  # positions


def save_bert(folder, **sizes):
    letters = [*string.ascii_lowercase, *("##" + letter for letter in string.ascii_lowercase)]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "dog", ".", *letters]
    tokenizer = transformers.BertTokenizer({piece: number for number, piece in enumerate(pieces)})
    return _save(folder, tokenizer, "bert", **sizes)


def save_roberta(folder):
    learned = tokenizers.ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
    learned.train([str(TRAIN)], 400, special_tokens=special, show_progress=False)
    folder.mkdir(exist_ok=True)
    learned.save_model(str(folder))
    return _save(folder, transformers.RobertaTokenizer.from_pretrained(folder), "roberta")


def _save(folder, tokenizer, kind, **changes):
    sizes = {"hidden_size": 8, "num_attention_heads": 2, "intermediate_size": 8}
    sizes |= {"num_hidden_layers": 4, "max_position_embeddings": WINDOW, "initializer_range": 0.5}
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), **sizes | changes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
