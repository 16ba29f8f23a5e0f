"""Clauses of the third person, rewritten as people speak to each other: as statements and questions
with a pronoun for their subject, and as orders. Each keeps its tree."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import chain, pairwise
from random import Random

from hbparse.io.conll.layout import FEATS, FORM, LEMMA, UPOS
from hbparse.io.conll.sentence import Sentence, feature_pairs
from hbparse.languages.speech import Speaker, Speech, agreement
from hbparse.languages.typography import Typography
from hbparse.languages.word_lists import Words
from hbparse.training.short_sentences.chat import as_chat
from hbparse.training.short_sentences.clauses import Clause, clauses_of
from hbparse.training.short_sentences.conjugation import Conjugation, Verb
from hbparse.training.short_sentences.words import (
    Usage,
    Word,
    capitalised,
    sentence_of,
    uncapitalised,
)

_MOST_USES = 4  # of one lemma in one kind of sentence, so that rare words have their share
_QUESTIONS, _OTHER_TENSES, _CHAT = 0.3, 0.35, 0.15  # shares of the sentences
_PRONOUN_OBJECTS, _DROPPED_SUBJECTS = 0.25, 0.75
_VOWELS = tuple("aeiouàâéèêîô")


class Addresser:
    def __init__(
        self,
        speech: Speech,
        typography: Typography,
        conjugation: Conjugation,
        usage: Usage,
        random: Random,
    ) -> None:
        self._speech, self._conjugation, self._usage = speech, conjugation, usage
        self._typography, self._random = typography, random
        self._has_clitics = bool(
            typography.enclitics or typography.hyphen_clitics or typography.hyphenated_enclitics
        )
        self._uses = Counter[tuple[str, str]]()

    def short_sentences(self, sentence: Sentence) -> Iterator[Sentence]:
        for write in self._in_another_person, self._as_order:
            for clause in clauses_of(sentence, self._random):
                key = write.__name__, clause.head.row[LEMMA]
                verb = self._conjugation.analysed(clause.verb.row)
                has_subject = clause.subject or self._speech.drops_subjects
                is_wanted = has_subject and self._uses[key] < _MOST_USES
                if verb and is_wanted and (words := write(clause, verb)):
                    self._uses[key] += 1
                    yield sentence_of(words)

    def _in_another_person(self, clause: Clause, verb: Verb) -> list[Word] | None:
        speech, random = self._speech, self._random
        if not (speakers := [x for x in speech.subjects if _suits(clause, x)]):
            return None
        speaker = random.choices(speakers, [1 if x[0] == "3" else 3 for x in speakers])[0]
        is_main = not clause.head.head
        if is_main and self._chance(_OTHER_TENSES):
            verb = self._conjugation.in_another_tense(verb, speaker, random)
        label = clause.subject.label if clause.subject else "nsubj"
        row = self._conjugation.inflected(verb, speaker, random)
        subject = self._pronoun(speech.subjects, speaker, label, clause)
        if not (row and subject):
            return None
        clause.verb.row, is_question = row, is_main and self._chance(_QUESTIONS)
        self._turn_reflexives(clause, speaker, speech.objects)
        place, words = clause.subject_place, clause.words
        while place and _is_light(words[place - 1], clause) and not clause.subject:
            place -= 1
        is_clear = is_question or not is_main or not self._conjugation.is_order(verb, row[FORM])
        if is_question and speech.inverts_questions:
            if not _start_at_verb(clause):
                return None
            starts = ("-t-", "-") if row[FORM].endswith(_VOWELS) else ("-",)  # as in `va-t-il`
            forms = (start + subject.row[FORM] for start in starts)
            hyphenated = filter(self._typography.hyphen_clitics.__contains__, forms)
            subject.row[FORM] = next(hyphenated, subject.row[FORM])
            clause.words.insert(clause.words.index(clause.verb) + 1, subject)
        elif not (speech.drops_subjects and is_clear and self._chance(_DROPPED_SUBJECTS)):
            words.insert(place, subject)
        self._shorten_object(clause, speaker, is_order=False)
        return self._finished(clause, "?" if is_question else ".")

    def _as_order(self, clause: Clause, verb: Verb) -> list[Word] | None:
        speech, head = self._speech, clause.head
        speaker = self._random.choice(speech.orders)
        is_simple = head is clause.verb or (clause.verb.label == "cop" and head.row[UPOS] == "ADJ")
        is_passive = any(x and x.label.endswith(":pass") for x in (clause.subject, *clause.words))
        if head.head or is_passive or not (is_simple and _suits(clause, speaker)):
            return None
        if not (
            _start_at_verb(clause) and (row := self._conjugation.order(verb, speaker, self._random))
        ):
            return None
        clause.verb.row, place = row, clause.words.index(clause.verb)
        before, after = clause.words[:place], clause.words[place + 1 :]
        negation = [word for word in before if word.row[LEMMA] == speech.negation]
        reflexives = [word for word in before if word.row[FORM].lower() in speech.reflexives]
        if len(before) > len(negation or reflexives) or not (after or reflexives):
            return None
        clause.words = [*negation, clause.verb, *reflexives, *after]
        self._turn_reflexives(clause, speaker, speech.objects | speech.objects_of_orders)
        if not negation:
            self._shorten_object(clause, speaker, is_order=True)
        return self._finished(clause, self._random.choice("..!"))

    def _turn_reflexives(
        self, clause: Clause, speaker: Speaker, table: Mapping[Speaker, Words]
    ) -> None:
        for word in clause.dependents("obj", "iobj", "expl", "obl"):
            is_reflexive = word.row[FORM].lower() in self._speech.reflexives
            if is_reflexive and (own := self._pronoun(table, speaker, word.label, clause)):
                word.row, word.label = own.row, word.label.removesuffix(":pass")

    def _shorten_object(self, clause: Clause, speaker: Speaker, is_order: bool) -> None:
        """Sometimes, to a pronoun of the other person."""
        things, speech = clause.dependents("obj"), self._speech
        has_pronoun = any(x.row[UPOS] == "PRON" for x in clause.dependents("obj", "iobj", "expl"))
        if len(things) != 1 or has_pronoun or not self._chance(_PRONOUN_OBJECTS):
            return
        table = speech.objects | (speech.objects_of_orders if is_order else {})
        other = self._random.choice([x for x in table if x[0] != speaker[0]])
        if pronoun := self._pronoun(table, other, things[0].label, clause):
            words, before = clause.without(things[0]), clause.words[: clause.words.index(things[0])]
            place = sum(word in words for word in before)
            if self._has_clitics:
                place = words.index(clause.verb) + is_order
            clause.words = [*words[:place], pronoun, *words[place:]]

    def _pronoun(
        self, table: Mapping[Speaker, Words], speaker: Speaker, label: str, clause: Clause
    ) -> Word | None:
        if speaker not in table:
            return None
        form, lists = self._random.choice(sorted(table[speaker])), self._speech.objects.values()
        others = chain(*map(sorted, [*table.values(), *lists]))
        row = self._usage.pronoun(
            form.removeprefix("-"), speaker, label.startswith("nsubj"), others
        )
        return Word([row[0], form, *row[LEMMA:]], label, clause.head) if row else None

    def _finished(self, clause: Clause, stop: str) -> list[Word]:
        words, root = clause.words, clause.head.head or clause.head
        for word in words:
            word.row[FORM] = uncapitalised(word.row)
        for word, following in pairwise(words):
            elided = word.row[FORM][:-1] + "'"
            may_elide = word.row[FORM].endswith("e") and elided in self._typography.elisions
            if may_elide and following.row[FORM].startswith(_VOWELS):
                word.row[FORM] = elided
        ending = [Word(self._usage.mark(stop), "punct", root)]
        if self._chance(_CHAT):
            return as_chat(words, self._random) + ending * (stop == "?")
        words[0].row[FORM] = capitalised(words[0].row[FORM])
        opener = self._speech.question_opener * (stop == "?")
        return [*(Word(self._usage.mark(x), "punct", root) for x in opener), *words, *ending]

    def _chance(self, rate: float) -> bool:
        return self._random.random() < rate


def _suits(clause: Clause, speaker: Speaker) -> bool:
    """An adjective or a participle may agree with the subject too."""
    number = feature_pairs(clause.head.row[FEATS]).get("Number")
    return clause.head is clause.verb or number in (None, agreement(speaker)["Number"])


def _is_light(word: Word, clause: Clause) -> bool:
    """A pronoun or a negation, which may lean on the verb."""
    is_light = word.row[UPOS] in ("PRON", "PART") or "Polarity=Neg" in word.row[FEATS]
    return is_light and word.head is clause.head and len(word.row[FORM]) <= len("nous")


def _start_at_verb(clause: Clause) -> bool:
    """Drop the adverbials before it. False if anything else but light words is there."""
    for word in clause.dependents("obl", "advmod"):
        if clause.words.index(word) < clause.words.index(clause.verb) and not _is_light(
            word, clause
        ):
            clause.words = clause.without(word)
    return all(_is_light(x, clause) for x in clause.words[: clause.words.index(clause.verb)])
