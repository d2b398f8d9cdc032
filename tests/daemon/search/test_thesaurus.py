import pytest

from assetkeep_daemon.search.thesaurus import Thesaurus


@pytest.fixture(scope="module")
def thesaurus():
    return Thesaurus()


def test_a_synonym_is_nearer_than_a_broader_word(thesaurus):
    relatives = thesaurus.look_up("cask").relatives({"barrels", "vessel", "horse"})
    assert sorted(relatives, key=relatives.get, reverse=True) == ["barrels", "vessel"]


@pytest.mark.parametrize("phrase", ["hatchets", "first aid kit", "bird of prey", "unsheathing", "zymurgy"])
def test_words_are_found_in_their_other_forms(thesaurus, phrase):
    assert thesaurus.look_up(phrase).definition


@pytest.mark.parametrize("phrase", ["woden", "blorfle", "zzzz", "00001740", "木箱"])
def test_names_and_nonsense_are_no_words(thesaurus, phrase):
    assert thesaurus.look_up(phrase) is None
