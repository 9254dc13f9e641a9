import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from roc_app import InputError
from roc_app.data.formats.text_survey import ENCODING_BYTES
from roc_app.data.options import Pasted, ReadOptions
from roc_app.data.reading import read_table
from tests.support import scores_of, write, write_book


@pytest.mark.parametrize(
    ("encoding", "outcome", "ill", "well", "score"),
    [
        ("cp1252", "Befund", "auffällig", "gesund", "Größe"),
        ("cp1252", "État", "décédé", "vivant", "Créatinine (µmol/L)"),
        ("cp1252", "dx", "yes", "no", "Ferritin (µg/L)"),
        ("cp1252", "dx", "ja", "nein", "Größe"),
        ("cp1252", "Esito", "sì", "no", "Età"),
        ("cp1252", "Død", "ja", "nej", "Prøve"),
        ("cp1252", "Patiënt", "ja", "nee", "Coëfficiënt"),
        ("cp1254", "Tanı", "hasta", "sağlıklı", "Değer"),
        ("cp1251", "Диагноз", "болен", "здоров", "Уровень"),
        ("cp1253", "Διάγνωση", "ασθενής", "υγιής", "Τιμή"),
        ("cp932", "診断", "陽性です", "陰性です", "スコア"),
        ("gb18030", "诊断结果", "阳性", "阴性", "风险评分"),
        *((name, "诊断", "é", "no", "µ") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32")),
        ("utf-16-le", "y", "yes", "no", "s"),
    ],
)
def test_encodings(encoding, outcome, ill, well, score, tmp_path):
    text = f"{outcome};{score}\r\n{ill};4,5\r\n{well};1\r\n{ill};2\r\n{well};3\r\n"
    path = write(tmp_path, text, encoding=encoding)
    assert scores_of(path, outcome=outcome, score=score, positive=ill) == ([4.5, 2], [1, 3])


@pytest.mark.parametrize(
    "text",
    [
        "y,s\ryes,4.5\rno,1\ryes,2\rno,3",
        "y,s\r\nyes,4.5\nno,1\r\n   \r\nyes,2\nno,3\n\n\n",
        "sep=;\ny;s\nyes;4,5\nno;1\nyes;2\nno;3\n",
        'y, s\n"yes", "4.5"\nno, 1\nyes, 2\nno, 3\n',
        "y,s,\nyes,4.5,\nno,1,\nyes,2,\nno,3,\n",
        "y,s\nyes,4.5,\nno,1,\nyes,2,\nno,3,\n",
        "  y     s\n yes   4.5\n  no     1\n yes     2\n  no     3\n",
        "y s\nyes 4,5\nno 1\nyes 2\nno 3\n",
        '"y" "s"\n"1" "yes" 4.5\n"2" "no" 1\n"3" "yes" 2\n"4" "no" 3\n',
        "| y | s |\n|---|---|\n| yes | 4.5 |\n| no | 1 |\n| yes | 2 |\n| no | 3 |\n",
        "y,s,note\nyes,4.5,a; b\nno,1,c; d\nyes,2,e; f\nno,3,g; h\n",
        'y,s,note\nyes,4.5,"two\nlines, and ""quotes"""\nno,1,5" tall\nyes,2\nno,3,\n',
        "Study A, arm 1\nMarch, 2024\ny;s\nyes;4,5\nno;1,0\nyes;2,0\nno;3,0\n",
        "y,s\nyes,4.5\nno,1\nyes,2\nno,3\n\nNote: one, two, three\n",
        '"A title\nof two lines"\ny,s\nyes,4.5\nno,1\nyes,2\nno,3\n',
        '# made by "a tool\ny,s\nyes,4.5\nno,1\nyes,2\nno,3\n',
    ],
)
def test_forms_of_text(text, tmp_path):
    assert scores_of(write(tmp_path, text)) == ([4.5, 2], [1, 3])


def test_a_long_file_keeps_its_row_numbers_on_the_parallel_path(tmp_path):
    rows = [f"{'yes' if i % 3 else 'no'},{i}.123456789012" for i in range(300_000)]
    rows[200_000], rows[250_000] = "", "yes,<0.5"
    table = read_table(write(tmp_path, "Title\ny,s\n" + "\n".join(rows)))
    assert table.row_numbers[[0, 200_000, -1]].tolist() == [3, 200_004, 300_002]
    assert table.columns[1].cell(249_999) == "<0.5"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("y,s\nyes,4,5\nno,1,5\nyes,2\n", "Row 2 has more cells"),
        ("y,s\nyes,4,5\nno,1,5\n", "Row 2 has more cells"),
        ("y,s\n" + "yes,1\n" * 200 + "no,1,5\n" + "no,2\n" * 9000, "Row 202 has more cells"),
        ("y a s\nyes 1 4\nno 3\nyes 2 2\nno 1 1\n", "Row 3 has too few"),
        ('y,s\nyes,1\nno,"2\n', "never closed"),
        ("y,s\n", "no rows"),
        ('n,y,s\nok,0,1\n",1,5\nok,0,6\n",0,3\nok,1,7\n', "stray quote mark in row 3"),
        ("id,y,s,t\n1,0,1,2\n2,1,3,4\nid,y,t,s\n3,0,5,6\n", "another order"),
        ("\n \n", "empty"),
        ("<html><table><tr><td>1", "web page"),
    ],
    ids=range(10),
)
def test_text_that_cannot_be_trusted_is_refused(text, words):
    with pytest.raises(InputError, match=words):
        read_table(Pasted(text))


def test_a_cut_off_last_row_is_pointed_out():
    assert "truncated" in read_table(Pasted("y,s,t\n1,2,3\n0,4,5\n1,6,7\n0,8")).notices[0]


@pytest.mark.parametrize("rows", [2, 200, 50_000])
@pytest.mark.parametrize("word", ["µg/L", "Hämoglobin", "kg/m²", "Años", "Cost £"])
def test_one_western_european_word_is_enough(word, rows, tmp_path):
    body = "1,0.52,a\n0,0.1,b\n" * (rows // 2)
    assert read_table(write(tmp_path, f"y,s,{word}\n{body}", encoding="cp1252")).names[2] == word
    at_the_end = write(tmp_path, f"y,s,note\n{body}1,0.3,{word}\n", encoding="cp1252")
    assert read_table(at_the_end).column("note").cells()[-1] == word


def test_a_code_page_that_is_not_detected_can_be_chosen(tmp_path):
    path = write(tmp_path, "Płeć;Stężenie\nK;1\nM;2\n", encoding="cp1250")
    assert read_table(path, ReadOptions(encoding="cp1250")).names == ["Płeć", "Stężenie"]


def test_an_accent_past_what_is_examined_is_read_or_asked_about(tmp_path):
    text = "y,s,note\n" + "1,0.52,a\n" * (ENCODING_BYTES // 8) + "0,0.1,µg/L\n"
    assert read_table(write(tmp_path, text)).column("note").cells()[-1] == "µg/L"
    with pytest.raises(InputError) as refusal:
        read_table(write(tmp_path, text, encoding="cp1252"))
    assert refusal.value.choice == "encoding"


@pytest.mark.parametrize("heading", ["a", "ab", "abc"])
def test_a_character_may_straddle_the_end_of_what_is_examined(heading, tmp_path):
    word = "陽性" * 20
    path = write(tmp_path, f"{heading},s\n" + f"{word},10\n" * (ENCODING_BYTES // 120))
    assert read_table(path).column(heading).cells()[-1] == word


def test_overrides(tmp_path):
    path = write(tmp_path, "é:s\nyes:1\nno:2\n", encoding="mac_roman")
    assert read_table(path, ReadOptions(separator=":", encoding="mac_roman")).names == ["é", "s"]
    for encoding in ("utf-8", "no-such"):
        with pytest.raises(InputError, match=encoding):
            read_table(path, ReadOptions(encoding=encoding))


@st.composite
def messy_tables(draw):
    """Rows of cells, with the scores that they hold."""
    values = draw(st.lists(st.integers(-(10**8), 10**8), min_size=4, max_size=25))
    places, mark = draw(st.sampled_from([1, 2, 3, 5])), draw(st.sampled_from(".,"))
    group = draw(st.sampled_from(["", " ", "'", ",."[mark == ","]]))
    minus, unit = draw(st.sampled_from("-−")), draw(st.sampled_from(["", "%", " mg/L"]))
    rows = []
    for index, value in enumerate(values):
        whole, fraction = divmod(abs(value), 10**places)
        digits = f"{whole:,}".replace(",", group) + f"{mark}{fraction:0{places}}"
        level = draw(st.sampled_from([["no", "No", "NO "], ["yes", " Yes", "YES"]][index % 2]))
        rows += [[]] * draw(st.integers(0, 1)) + [
            [f"P{index}", level, minus * (value < 0) + digits + unit]
        ]
    rows.insert(0, ["id", "Y ", "s"])
    order = draw(st.permutations(range(3)))
    rows = [[row[i] for i in order] if row else [] for row in rows]
    top = draw(st.sampled_from([[], [["A study"], []], [["Site", "North"], ["Rows", "12"]]]))
    foot = draw(st.sampled_from([[], [[], ["* as measured"]]]))
    return top + rows + foot, [value / 10**places for value in values]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    messy_tables(),
    st.sampled_from([",", ";", "\t", "|", "xlsx"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_random_tables_read_back_or_name_the_doubt(tmp_path, table, separator, end, encoding):
    rows, values = table
    if separator == "xlsx":
        path = write_book(tmp_path / "a.xlsx", {"Data": rows})
    else:
        cells = ([f'"{cell}"' if separator in cell else cell for cell in row] for row in rows)
        path = write(tmp_path, end.join(map(separator.join, cells)), encoding=encoding)
    try:
        read = scores_of(path, reading=ReadOptions(as_is=("s",)))
    except InputError as error:
        if error.choice != "decimal":
            raise
        # Only where every cell has three decimals, and no more than three digits before them.
        assert np.abs(values).max() < 1000
    else:
        assert read == (values[1::2], values[::2])


def test_a_lone_short_row_is_pointed_out_and_a_late_stray_separator_is_harmless():
    rows = ["1,2,3\n"] * 9000
    rows[5], rows[500] = "0,70\n", "1,2,3,\n"
    table = read_table(Pasted("y,s,age\n" + "".join(rows)))
    assert (len(table), table.notices[0][:15]) == (9000, "Row 7 has fewer")
