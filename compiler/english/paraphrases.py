"""Sentences that fold a trigger or a second clause into a noun phrase, written out in full.

Each is tried only when a sentence has no meaning as it stands.
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...dsl.syntax import Token, Tokens, span_of

_SOME, _WORD = r"((?:\S+ )+?)", r"(\S+ )"
# A verb before its object, if the sentence starts with one.
_VERB = r"((?:you may )?(?:\w+ )?)"
_ANY = r"((?:\S+ )*)"
# Things described with no count.
_THOSE = r"((?!\d|one |an? )(?:\S+ )+)"
_NEXT = r"((?:the|your) (?:next|first) (?:\S+ )+?)"
_THEIR_TURN = r"(at the (?:start|beginning|end) of )(?:their|its) (\w+ )"
# A pattern over the sentence's words, each followed by a space, and what to say instead. A digit stands for a group.
_ALWAYS = [
    (rf"{_VERB}the next {_SOME}you {_WORD}(this \w+ ){_ANY}", "the next time you 3 a 2 4 , 1 it 5"),
    (rf"{_VERB}the next {_SOME}you {_WORD}{_ANY}", "the next time you 3 a 2 , 1 it 4"),
    (
        rf"{_VERB}the (first |second |third ){_SOME}you {_WORD}((?:each|this) \w+ ){_ANY}",
        "the 2 time you 4 a 3 5 , 1 it 6",
    ),
    (rf"((?:you may )?){_WORD}and / or {_WORD}(any number of them )", "1 2 4 , then 3 4"),
    (rf"{_SOME}can not {_WORD}more than {_WORD}{_SOME}((?:each|per) \w+ )", "1 can not 2 a 4 more than 3 times 5"),
    (rf"{_ANY}can only {_SOME}((?:if|while|during) {_ANY})", "1 can 2 only 3"),
    (rf"{_SOME}can only be {_WORD}by {_THOSE}", "1 can not be 2 by things other than ( 3 )"),
    (rf"{_SOME}can not be {_WORD}except by {_THOSE}", "1 can not be 2 by things other than ( 3 )"),
    (rf"{_ANY}can only {_WORD}{_THOSE}", "1 can not 2 things other than ( 3 )"),
    (rf"{_ANY}can not be the target of {_SOME}", "1 can not be targeted by 2"),
    (rf"{_SOME}for each (?:one )?", "1 for each of them"),
    (rf"{_ANY}(?:rearrange|reorder) them ", "1 put them back in any order"),
    (rf"{_SOME}(?:, )?(?:split|divided)(?: as you choose)?(?: ,)? (?:among|between) {_SOME}", "1 divided among 2"),
    (rf"{_ANY}(put (?:it|them|this|that \w+) ){_SOME}or ((?:in|into|on|onto) {_ANY})", "1 2 3 or 2 4"),
    (rf"search your {_SOME}(?:and / or|and|or) {_SOME}for {_SOME}((?:,|and) {_ANY})?", "choose 3 in your 1 or 2 4"),
    (rf"(the \w+ time {_SOME})(?:in|during|on) each of your turns {_SOME}", "1 during your turn each turn 3"),
    (rf"{_SOME}can not be {_WORD}or {_WORD}", "1 can not be 2 and can not be 3"),
    (rf"(?:reduce|lower|decrease) the (?:cost|price) of {_NEXT}by {_SOME}", "1 costs 2 less"),
    (rf"(?:increase|raise) the (?:cost|price) of {_NEXT}by {_SOME}", "1 costs 2 more"),
    (rf"{_SOME}(?:reduce|lower|decrease) the (?:cost|price) of {_NEXT}by {_SOME}", "1 2 costs 3 less"),
    (rf"the (first |second |third ){_SOME}(\w+ed )(each \w+ ){_SOME}", "the 1 time a 2 is 3 4 , it 5"),
    (r"((?:until|this|for|during) [^,]+ |permanently ), ((?:(?!and |then |or |, )\S+ )+)", "2 1"),
    (
        rf"the next {_SOME}(your opponent |they |that player ){_WORD}(this \w+ )?{_SOME}",
        "the next time 2 3 a 1 4 , it 5",
    ),
    (rf"your next {_SOME}(this \w+ )?(enters? play {_SOME})", "the next time you play a 1 2 , it 3"),
    (rf"(?:reduce|lower|decrease) the (?:cost|price) of ({_SOME}you \w+ )by {_SOME}", "1 cost 3 less"),
    (rf"((?:you may )?)(\w+ ){_SOME}and / or {_SOME}", "1 2 3 and / or 2 4"),
    (rf"((?:you may )?)({_SOME}(?:to|from|on) ){_SOME}and / or {_SOME}", "1 2 4 and / or 2 5"),
    (rf"({_ANY}deals? {_SOME})back ", "1 to the other party"),
    (rf"{_SOME}can not {_SOME}or be {_SOME}", "1 can not 2 and can not be 3"),
    (rf"{_ANY}(gains? |loses? )or (gains? |loses? ){_SOME}", "1 2 4 or 3 4"),
    (rf"((?:you may )?)(?:trade|exchange|convert) {_SOME}(?:for|into) {_SOME}", "1 spend 2 to gain 3"),
    (rf"{_ANY}(?:nobody|no one) {_SOME}", "1 no player 2"),
    (rf"{_ANY}(?:someone|somebody|anybody) {_SOME}", "1 a player 2"),
    (rf"whoever {_SOME}", "each player who 1"),
    (rf"roll (\S+ )and add {_SOME}(?:to it |to the result )?", "roll 1 plus 2"),
    *(
        row
        # Where "each ..." ends and its verb begins is found by trying.
        for each in (rf"each ((?:\S+ ){{{words}}})" for words in range(1, 8))
        for row in (
            (rf"{each}must ({_SOME}or {_SOME})", "for each 1 , they must 2"),
            (rf"{each}{_SOME}{_THEIR_TURN}", "3 the 4 of each 1 , they 2"),
            (rf"{_THEIR_TURN}, {each}{_SOME}", "1 the 2 of each 3 , they 4"),
        )
    ),
]
# A thing that is made in play cannot be changed beforehand, so it has a sentence of its own.
_ENTERS = "if 1 would enter play , it {0} 2 . when 1 is created and it is in play , it {0} 2"
# Where text runs, these would be about something that has entered already.
_STANDING = [
    (rf"(?:each )?{_SOME}(you \w+ )(enters? play {_SOME})", "when 2 any 1 , it 3"),
    (rf"{_SOME}(?:enters?|comes? into) play with {_SOME}(?:on (?:it|them|him|her) )?", _ENTERS.format("gains")),
    (rf"{_SOME}(?:enters?|comes? into) play {_WORD}", _ENTERS.format("becomes")),
]


def paraphrases(tokens: Tokens, is_running: bool) -> Iterator[list[Tokens]]:
    """Each is one or more sentences."""
    words = [re.sub(r"\s", "_", token.text.lower()) or "_" for token in tokens]
    text = "".join(f"{word} " for word in words)
    for pattern, wording in _ALWAYS if is_running else (*_ALWAYS, *_STANDING):
        if found := re.fullmatch(pattern, text):
            sentences = (sentence.split() for sentence in wording.split(" . "))
            yield [tuple(token for word in each for token in _tokens(word, found, tokens)) for each in sentences]


def _tokens(word: str, found: re.Match[str], tokens: Tokens) -> Tokens:
    if not word.isdigit():
        return (Token("word" if word.isalpha() else "symbol", word, span_of(tokens)),)
    start, end = (found.string.count(" ", 0, max(at, 0)) for at in found.span(int(word)))
    return tokens[start:end]
