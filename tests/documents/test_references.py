import json

import articles
import pytest

from biodraft.documents import europe_pmc
from biodraft.documents.bibliography import read_bibliography
from biodraft.documents.pubmed import fetch_pubmed, read_pubmed
from biodraft.documents.references import resolve_references
from biodraft.documents.services import ServiceError

RECORD = articles.pubmed_xml([1])
ABSTRACT = articles.cited_abstract(1)


def page(*results, cursor=None):
    return json.dumps({"hitCount": 1, "nextCursorMark": cursor, "resultList": {"result": results}}).encode()


def test_every_way_to_name_a_reference_gives_its_abstract(server, tmp_path):
    server.routes["/efetch.fcgi"] = RECORD
    server.routes["/search"] = page({"pmid": "101", "pmcid": "PMC7", "doi": "10.1234/A", "abstractText": ABSTRACT})
    files = {
        "a.xml": RECORD.decode(),
        "a.txt": f"A title\n\n{ABSTRACT}",
        "a.ris": f"TY  - JOUR\nAB  - {ABSTRACT}\nER  - \n",
        "a.nbib": f"PMID- 101\nAB  - {ABSTRACT}\n",
        "refs.bib": "@article{li2001, pmid={101}}",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    ids = ["101", "PMID: 101", "pmc7", "https://doi.org/10.1234/a", "https://pubmed.ncbi.nlm.nih.gov/101/", "li2001"]
    found = resolve_references(
        [*ids, *(str(tmp_path / name) for name in files)], read_bibliography(tmp_path / "refs.bib")
    )
    assert [each.reference.abstract for each in found] == [ABSTRACT] * 11


def test_an_id_that_is_left_out_is_named_and_the_others_are_cached(server):
    server.routes["/efetch.fcgi"] = RECORD
    missing, found = resolve_references(["999", "101"])
    assert missing.error == "999: PubMed returned no record for it"
    assert resolve_references(["101"], offline=True) == [found]
    assert "switched off" in resolve_references(["999"], offline=True)[0].error
    assert len(server.requests) == 1


@pytest.mark.parametrize(
    "fault",
    [(429, b""), (503, b""), (200, RECORD[:80], len(RECORD)), b"<eFetchResult><ERROR>busy</ERROR></eFetchResult>"],
)
def test_a_passing_fault_is_tried_again(fault, server):
    server.routes["/efetch.fcgi"] = [fault, RECORD]
    assert fetch_pubmed(["101"])["101"].abstract == ABSTRACT


def test_a_lasting_fault_gives_its_cause_without_the_key(server, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "not-a-real-key")
    server.routes["/efetch.fcgi"] = (400, b'{"error": "API key invalid", "api-key": "not-a-real-key"}')
    with pytest.raises(ServiceError, match=r"HTTP 400.*API key invalid") as raised:
        fetch_pubmed(["101"])
    assert "not-a-real-key" not in str(raised.value)


def test_a_search_ends_at_a_repeated_cursor_and_not_at_the_hit_count(server):
    pages = {"*": page({"pmid": "1"}, cursor="b"), "b": page({"pmid": "2"}, cursor="b")}
    server.routes["/search"] = lambda parameters: pages[parameters["cursorMark"]]
    assert [record.pmid for record in europe_pmc.search("mice")] == ["1", "2"]


def test_markup_inside_an_abstract_is_kept(tmp_path):
    (tmp_path / "a.xml").write_bytes(RECORD.replace(ABSTRACT.encode(), b"<i>E. coli</i> made CO<sub>2</sub>."))
    assert next(read_pubmed([tmp_path])).abstract == "E. coli made CO2."
