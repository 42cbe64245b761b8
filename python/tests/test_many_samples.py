import phonoprint
import pytest
from conftest import command, command_json
from phonoprint import Examiner, Side, Text
from test_store import words_of


def test_each_questioned_sample_gets_a_verdict_and_link_groups_them():
    takes = [(who, take) for who in range(40) for take in range(3)]
    sides = [Side(f"s{who}", Text(words_of(who, take)), session=f"{who}-{take}") for who, take in takes]
    store = phonoprint.train(sides, "store")
    known, same, other = (Text(words_of(*own)) for own in ((50, 0), (50, 1), (51, 1)))

    verdicts = store.compare(known, [same, other, known])
    assert [own.llr for own in verdicts] == [*(store.compare(known, own).llr for own in (same, other)), None]
    assert verdicts[2].case == "sample 3" and verdicts[2].error and not verdicts[2]
    with pytest.raises(TypeError, match="one_sample"):
        bool(verdicts)
    assert "decision" not in str(verdicts[0])
    report = store.report(known, same, examiner=Examiner(findings="<i>Creak</i>"))
    assert "&lt;i&gt;Creak" in report.page.html

    linked = store.link({"known": known, "same": same})
    assert linked.groups == [["known", "same"]] and "known" in linked.page.html
    assert store.link({"known": known, "other": other}).groups == [["known"], ["other"]]


def test_a_description_is_the_commands(spoken):
    files = [spoken / "new/0.wav", spoken / "new/1.wav"]
    description = phonoprint.describe(files)
    assert description == command_json("describe", *files)
    assert description.csv == command("describe", *files, "--csv")
    assert len(description.textgrids) == 2 and "<audio" in description.page.html
    assert "<audio" not in phonoprint.describe(files, clips=False).page.html
