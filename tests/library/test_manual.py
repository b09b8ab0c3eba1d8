"""docs/library.md, typed in order."""

from contextlib import chdir

from tests.docs.pages import ROOT, blocks_of


def test_the_pages_programs_run_as_they_stand(tmp_path, capsys):
    names = {}
    with chdir(tmp_path):
        for block in blocks_of(ROOT / "docs" / "library.md"):
            if block.file:
                (tmp_path / block.file).write_text(block.text)
            else:
                exec(compile(block.text, str(block), "exec"), names)
    with names["orders"] as orders:
        assert [each.id for each in orders.list("delivered")] == ["o-1", "o-2"]
    assert capsys.readouterr().out == "shipping o-1\nshipping o-2\n"
    names["test_handlers_comply"]()
