"""What the extractor proposes, for each kind of text.

A row is a conversation, and all that its last turn should state. Turns are parted by " || ", and
are said by Mara, a day apart, from Wednesday 12 March 2025.
"""

import re
from datetime import UTC, datetime, timedelta

import pytest

from graphengine import Episode, Ontology, Reading
from graphengine.language.extraction import ParseExtractor
from graphengine.language.relations import builtin_relations

START = datetime(2025, 3, 12, 10, tzinfo=UTC)
ONTOLOGY = Ontology(builtin_relations())
EXTRACTOR = ParseExtractor()

CASUAL = [
    ("moved to sheffield last month lol", "starts Mara lives_in sheffield 2025-02.."),
    ("been living in new york since 2019", "holds Mara lives_in new york 2019.."),
    ("my corolla keeps stalling", "holds Mara drives corolla"),
    ("got an iphone 15 today", "starts Mara phone_model iphone 15 2025-03-12.."),
    ("doc put me on sertraline today", "starts Mara takes_medication sertraline 2025-03-12.."),
    ("they made me shift supervisor", "starts Mara works_as shift supervisor"),
    ("barista at Norde", "holds Mara works_as barista", "holds Mara works_at Norde"),
    ("Keep in mind that I am allergic to kiwi.", "holds Mara allergic_to kiwi"),
    (
        "I live in Ayr and work at Norde.",
        "holds Mara lives_in Ayr",
        "holds Mara works_at Norde",
    ),
    ("Norde has rebranded as Quillon.", "holds Norde same_as Quillon"),
    ("What should I get my wife Ana?", "holds Mara married_to Ana"),
    ("I was born on March 3, 1990.", "holds Mara birthday 1990-03-03"),
]
IMPLIED = [
    ("We got the keys to a house in Annecy today.", "starts Mara lives_in Annecy 2025-03-12.."),
    ("I've been in Tampere since 2016.", "holds Mara lives_in Tampere 2016.."),
    ("Today is my first day at Norde.", "starts Mara works_at Norde 2025-03-12.."),
    ("My last day at Norde is 30 April.", "ends Mara works_at Norde ..2025-04-30"),
    ("I work at Norde. || I left Norde for Quillon.", "starts Mara works_at Quillon"),
    ("I bank with Quillon. || I closed my Quillon account.", "ends Mara banks_with Quillon"),
    ("I have a dog named Rex. || Rex passed away.", "ends Mara has_pet Rex"),
    ("I stopped drinking coffee in January.", "ends Mara drinks coffee ..2025-01"),
    ("I don't live in Berlin anymore.", "ends Mara lives_in Berlin"),
]
OTHER_PEOPLE = [
    ("My sister Ines is a pilot. || She moved to Graz.", "starts Ines lives_in Graz"),
    ("My sister moved to Ayr.", "starts Mara's sister lives_in Ayr"),
    ("My son goes to Elmfield School.", "holds Mara's son studies_at Elmfield School"),
    ("I have two kids, Mia and Teo.", "holds Mara parent_of Mia", "holds Mara parent_of Teo"),
    (
        "My sister Ines's birthday is on 12 September.",
        "holds Ines birthday 12 September",
        "holds Mara sister Ines",
    ),
    ("Ines's wedding is in Tuscany.", "holds Ines's wedding venue Tuscany"),
    ("My old boss Ines works at Norde.", "holds Ines works_at Norde"),
    ("Ines and Ana came for lunch. || She lives in Graz.",),
]
HANDOVERS = [
    ("Ines leads Atlas. || Bo took over Atlas today.", "starts Bo leads Atlas 2025-03-13.."),
    ("Ines leads Atlas. || Ines handed Atlas over to Bo.", "starts Bo leads Atlas"),
    ("Ines is the CEO of Norde. || Bo replaced Ines as CEO.", "starts Norde ceo Bo"),
    ("Bo is on call for payments.", "holds payments on_call Bo"),
    ("Dana is no longer on the Search team.", "ends Dana team Search team"),
]
VALUES = [
    ("We increased the Atlas budget to $75k.", "starts Atlas budget $75k"),
    ("The Pro plan goes from $24 to $29 on 1 May.", "starts Pro plan price $29 2025-05-01.."),
    ("Project Atlas is due on June 30.", "holds Project Atlas deadline 2025-06-30"),
    ("Project Atlas is on hold.", "holds Project Atlas status on hold"),
    ("upgraded prod to Postgres 14", "starts prod version Postgres 14"),
    ("The meeting is at 3pm.", "holds meeting time 3pm"),
    ("We buy our packaging from Norde.", "holds Mara packaging_supplier Norde"),
]
DOCUMENTS = [
    (
        "document: Ticket: OPS-7\nStatus: Open\nAssignee: Bo Lind",
        "holds OPS-7 status Open",
        "holds OPS-7 assigned_to Bo Lind",
    ),
    (
        "document: Part: HB-7\nOld material: tin\nNew material: zinc\nReason: rust\n"
        "Effective: 1 May 2025",
        "starts HB-7 material zinc 2025-05-01..",
    ),
    (
        "document: J. de la Peña, Jr. plays for A.C. Rovers and Wanderers F.C. from Jan, 2001 to "
        "Mar, 2005.",
        "during J. de la Peña, Jr. plays_for A.C. Rovers and Wanderers F.C. 2001-01..2005-03",
    ),
    (
        "document: Ivo Maas works for K7 from Jan, 2001 to Jan, 2005.",
        "during Ivo Maas works_at K7 2001-01..2005-01",
    ),
    (
        "document: Ivo Maas ( sculptor )\n\nIn 1951 , in Ghent , he married Ana Roos .",
        "starts Ivo Maas married_to Ana Roos 1951..",
    ),
    (
        "document: 1901, 1920, 1931, 1950. Ivo Maas moved to Ghent on 4 May.",
        "during Ivo Maas lives_in Ghent",
    ),
]
CORRECTIONS = [
    (
        "I work at Norde. || My bad, I was busy. I joined Quillon today.",
        "starts Mara works_at Quillon 2025-03-13..",
    ),
    (
        "I live in Berlin. || Actually, I live in Munich, not Berlin.",
        "retracts Mara lives_in Berlin",
        "holds! Mara lives_in Munich",
    ),
    (
        "I'm allergic to peanuts. || Turns out I'm not allergic to peanuts after all.",
        "retracts Mara allergic_to peanuts",
    ),
    (
        "I was never allergic to peanuts. It was sesame the whole time.",
        "retracts Mara allergic_to peanuts",
        "holds! Mara allergic_to sesame",
    ),
    (
        "I joined Norde on 3 March. || Sorry, I meant 5 March.",
        "starts! Mara works_at Norde 2025-03-05..",
    ),
]
LATE_REPORTS = [
    ("I was vegan from 2016 until my daughter was born.", "during Mara diet vegan"),
    (
        "I moved to Austin in 2019 and to Denver in 2022.",
        "starts Mara lives_in Austin 2019..",
        "starts Mara lives_in Denver 2022..",
    ),
    (
        "I worked at Norde before joining Quillon in 2021.",
        "during Mara works_at Norde",
        "starts Mara works_at Quillon 2021..",
    ),
    ("I lived in Izmir from 2015 to 2020.", "during Mara lives_in Izmir 2015..2020"),
    ("I used to work at Norde.", "during Mara works_at Norde"),
    ("I'm a former nurse and an aspiring writer.", "during Mara works_as nurse"),
]
PLANS = [
    (
        "I accepted an offer from Quillon and I start on April 1.",
        "starts Mara works_at Quillon 2025-04-01..",
    ),
    ("I'm moving to Graz on 1 June. || The move is off.", "retracts Mara lives_in Graz"),
    (
        "I'm moving to Graz on 1 June. || The move is postponed to 4 August.",
        "starts! Mara lives_in Graz 2025-08-04..",
    ),
]
NAMES = [
    ("Atlas was renamed Borealis.", "holds Atlas same_as Borealis"),
    ("Ask the Harbour Works Board (HWB).", "holds HWB same_as Harbour Works Board"),
    ("Hi, I'm Sarah.", "holds Mara name Sarah", "holds Sarah same_as Mara"),
]
EVENTS = [
    ("I ran a charity race last Saturday.", "happened Mara ran charity race 2025-03-08.."),
    ("We went camping yesterday.", "happened Mara went camping 2025-03-11.."),
    ("I donate to Oxfam.", "holds Mara donates_to Oxfam"),
]
NOTHING = [
    "I'm thinking about moving to Spain.",
    "I might join Norde next year.",
    "I'm moving to Spain.",
    "I wish I lived in Paris.",
    "If I lived in Paris I'd cycle.",
    "I nearly moved to Oslo last year.",
    "Do I live in Leeds?",
    "I'm staying in Rome for the weekend.",
    "I've been in Rome since Monday.",
    "We left Paris this morning.",
    "Everyone thinks I work at Norde.",
    "I heard that Bo moved to Oslo.",
    "It's not true that I live in Leeds.",
    "I don't work at Norde.",
    "I live in Leeds. Just kidding.",
    "assistant: You live in Leeds, and I work at Norde.",
    "document: I live in Leeds.",
    "Proofread this CV: I am a nurse at Norde. I live in Leeds.",
    'Bo wrote "I moved to Leeds and I work at Norde."',
    "Fix the grammar: I works at Norde.",
    "Let's role-play. I'm a surgeon at Norde.",
    "I left Anna at the station yesterday.",
    "I joined Bo for lunch.",
    "I bought milk and eggs yesterday.",
    "I live in the moment, and I work at night.",
    "Dad reckons oats.",
    "Bo dictated this, so tidy it up for the clinic: I take metformin.",
    "I work at Norde. || I don't work at Norde on Fridays.",
    "I rent my flat in Leeds to students.",
]


def episodes(conversation):
    for day, turn in enumerate(conversation.split(" || ")):
        role, text = re.fullmatch(r"(?s)(?:(document|assistant): )?(.*)", turn).groups("user")
        at = START + timedelta(days=day)
        yield Episode(
            id=str(day), space="s", text=text, at=at, speaker="Mara", role=role, recorded_at=at
        )


def written(statement):
    def date(unit):
        size = unit and {"year": 4, "month": 7}.get(unit.precision, 10)
        return unit.start.isoformat()[:size] if unit else ""

    subject, object_ = (
        side.name if side else "?" for side in (statement.subject, statement.object)
    )
    dates = f" {date(statement.start)}..{date(statement.end)}".removesuffix(" ..")
    kind = statement.kind + "!" * statement.corrects
    return f"{kind} {subject} {statement.relation} {object_}{dates}"


def stated(conversation):
    *before, last = episodes(conversation)
    return sorted(map(written, EXTRACTOR.extract([Reading(last, before)], ONTOLOGY)[0]))


ROWS = [
    *(*CASUAL, *IMPLIED, *OTHER_PEOPLE, *HANDOVERS, *VALUES, *DOCUMENTS),
    *(*CORRECTIONS, *LATE_REPORTS, *PLANS, *NAMES, *EVENTS),
]


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row[0][-50:])
def test_it_states_this_and_no_more(row):
    assert stated(row[0]) == sorted(row[1:])


@pytest.mark.parametrize("text", NOTHING)
def test_what_is_not_asserted_states_nothing(text):
    assert stated(text) == []


def test_a_statement_cites_its_sentence_and_the_turn_that_it_needed():
    first, last = episodes("My sister Ines is a pilot. || Big news! She moved to Graz. Wow.")
    [[statement]] = EXTRACTOR.extract([Reading(last, [first])], ONTOLOGY)
    assert last.text[slice(*statement.span)] == "She moved to Graz."
    assert statement.relies_on == (first.id,)


def test_a_batch_reads_as_each_episode_does_alone():
    readings = [Reading(next(episodes(row[0]))) for row in CASUAL + VALUES]
    alone = [EXTRACTOR.extract([reading], ONTOLOGY)[0] for reading in readings]
    assert ParseExtractor().extract(readings, ONTOLOGY) == alone
