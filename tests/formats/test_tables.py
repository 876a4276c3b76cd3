import numpy as np
import pytest

from amble.errors import AmbleWarning, FileError
from amble.formats.tables import read_table


def table(tmp_path, text, *columns, encoding="utf-8"):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    return read_table(tmp_path / "t.csv", *columns)


@pytest.mark.parametrize(
    "text",
    [
        "x,z\n0.5,-2\n1250.25,3\n",
        "Z ,X ,Remarks\r\n-2, 0.5,fine\r\n\r\n3, 1250.25,\r\n,,\r\n",
        "sep=;\nx;z\n0,5;-2\n1.250,25;3",
        'x,z\n"0,5","(2)"\n"1\u00a0250,25",3\n',
        'x,z\n0.5,2-\n"1,250.25",\uff13\n',
        "My path\n\nx (m)\tz (m)\n5e-1\t\u22122\n1250.25\t3.0\n",
        "```csv\nGround,\nx,z,\nm,m,\n.5,-2,\n1250.25,3,\n```\n",
        "# x z\n0.5 -2\n# a corner\n1250.25   3\n",
        "0.5,-2\n1250.25,3\n",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_tables_are_read_as_people_write_them(tmp_path, text, encoding):
    found = table(tmp_path, text, ["x", "z"], [], encoding=encoding)
    assert found.numbers("x").tolist() == [0.5, 1250.25]
    assert found.numbers("z").tolist() == [-2, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x;z\n1,250;3\n", "line 2: the comma in"),
        ("x,z\n1,2\nNaN,3\n", 'line 3: "NaN" is not'),
        ("x,z\n1,2\n\n,3\n", 'line 4: the column "x" is empty'),
        ("x,z\n1,5,2,5\n", "line 2: this row has 4 cells"),
        ("x,y\n1,2\n", "no line names the columns x, z"),
        ("x (cm),z (cm)\n1,2\n", 'is in "cm"'),
        ("x,z,X\n1,2,3\n", "two columns are named"),
        ("x,z\n", "no rows"),
        ("", "empty"),
    ],
)
def test_what_cannot_be_read_for_certain_is_refused(tmp_path, text, message):
    with pytest.raises(FileError, match=message):
        table(tmp_path, text, ["x", "z"], []).numbers("x")


def test_optional_columns_may_be_blank_missing_or_mistyped(tmp_path):
    with pytest.warns(AmbleWarning, match='Did you mean "action"'):
        found = table(tmp_path, 't,Facing X,tags,acton\n0,,"a,b",\n1,2\n', ["t"], ["facing_x", "tags", "action"])
    np.testing.assert_array_equal(found.numbers("facing_x", blanks=True), [np.nan, 2])
    assert (found.texts("tags"), found.texts("action")) == (["a,b", ""], ["", ""])


def test_with_no_columns_asked_for_all_keep_their_names(tmp_path):
    found = table(tmp_path, "Exported today\nLeftGrip;note\n0,5;low\n1;high\n2;\n3;\n")
    assert list(found.columns) == ["LeftGrip", "note"]
    assert found.numbers("LeftGrip").tolist() == [0.5, 1, 2, 3]
