"""How a language writes numbers and elisions: its profile's `[typography]` table."""

import re

import msgspec

from hbparse.languages.word_lists import Words


class Typography(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Words are in lower case. Having the table at all keeps numbers and codes whole."""

    ordinal_stop: bool = False  # as in German "am 3. Mai"
    before_ordinals: Words = Words()  # after these it is an ordinal's even before a common word
    inner_colons: bool = False  # as in Swedish "EU:s"
    capital_nouns: bool = False  # every noun has a capital, not only names
    clause_sentences: bool = False  # the treebank may start a sentence in lower case after ; or :
    number_endings: Words = Words()  # in one word with the number before them, as in "19e"
    elisions: Words = Words()  # they end in an apostrophe, and are tokens, as French "l'"
    hyphen_clitics: Words = Words()  # pronouns that are tokens with their hyphen, as in "dit-il"
    whole_words: Words = Words()  # the exceptions to those two
    whole_titles: Words = Words()  # as `titles`, but with colons or hyphens, and any last stop
    polite_words: Words = Words()  # starters that have a capital inside a sentence too, as "Sie"
    # As "übers=über+das": those that the treebank lacks are split if it splits the others so.
    # Where there are any, a token that neither the treebank nor this table has is left whole.
    contractions: Words = Words()
    other_contractions: str = ""  # a regular expression for those that the network may cut too
    sure_contractions: Words = Words()  # always two words, but for a part of a name: "Al Gore"
    enclitics: Words = Words()  # pronouns that are written onto a verb, as in "dámelo"
    enclitic_accents: bool = False  # an order gets an accent with them, which names lack
    other_hosts: Words = Words()  # what else they are written onto, and the shortest imperatives
    hyphenated_enclitics: Words = Words()  # pronouns in one token with their verb, as in "deu-lhe"
    late_endings: Words = Words()  # those of the verb that follow them, as in "far-se-á"

    def contracted(self) -> dict[str, list[str]]:
        entries = (entry.partition("=") for entry in sorted(self.contractions))
        return {token: words.split("+") for token, _, words in entries}

    def contraction_pattern(self) -> re.Pattern[str]:
        """Any token with an apostrophe may be one."""
        choices = [*map(re.escape, self.contracted()), self.other_contractions, ".*'.*"]
        return re.compile("|".join(choices), re.IGNORECASE | re.VERBOSE)
