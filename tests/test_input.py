"""Graph files as people save them, and as they get damaged."""
import bz2
import csv
import gzip
import io
import lzma
import math
import random
import subprocess
import tarfile
import zipfile

import pytest
from conftest import DATA, needs_data

COUNTS = "directed,nodes,links,self-loops,repeats"
PATH = {("1", "2"), ("2", "3"), ("3", "4")}
NAMED = {("ann", "bob"), ("bob", "cy"), ("cy", "di")}
MATRIX = "%%MatrixMarket matrix coordinate "


def counts(linkeval, graph, *options, **keywords):
    text = linkeval("stats", graph, "--only", COUNTS, *options, **keywords).stdout
    return " ".join(line.split("\t")[1] for line in text.splitlines())


def rows_of(path):
    with open(path, encoding="utf-8", errors="surrogateescape", newline="") as file:
        return list(csv.reader(file, delimiter="\t"))


def read(linkeval, content, *options, **keywords):
    """The links as linkeval writes them back, each with its value or None."""
    linkeval("split", linkeval.write("g", content), "--out", "parts", *options, **keywords)
    rows = [row for part in ("train", "probe")
            for row in rows_of(linkeval.folder / "parts" / f"{part}.tsv")]
    return {tuple(row[:2]): float(row[2]) if row[2:] else None for row in rows}


def refusal(linkeval, content, *options, status=1):
    return linkeval("stats", linkeval.write("g", content), *options, status=status).stderr


@pytest.mark.parametrize("content", [
    "\ufeff1 2\r\n\r\n% note\r\n2 3\r\n3 4", "1 2\r2 3\r3 4\r", " 1   2 \n2\t3\n\t3 \t4\n",
    "1,2\n2,3\n3,4\n", "1, 2\n2 ,3\n3 , 4\n", "1;2;;\n;;;\n2;3;;\n3;4;;\n", "1|2\n2|3\n3|4\n",
    ",1,2\n,2,3\n,3,4\n", '"1","2"\n"2","3"\n"3","4"\n', "1 2\t7\n2 3\t7\n3 4\t7\n",
    "1 2 0,5\n2 3 0,5\n3 4 0,5\n", "1 2 # why\n2 3\n3 4 5\n", "1\t\t2\n2\t\t3\n3\t\t4\n",
    "1 2 {}\n2 3 {'a': 1, 'b': 2}\n3 4 {}\n", "SOURCE TARGET\n1 2\n2 3\n3 4\n",
    "to,from\n2,1\n3,2\n4,3\n", ",Id,Source,Target\n0,7,1,2\n1,8,2,3\n2,9,3,4\n",
    "Table 1\nLinks, by year\n\nsrc;dst\n1;2\n2;3\n3;4\n", "caller callee\n1 2\n2 3\n3 4\n",
    "My small network\n1,2\n2,3\n3,4\n", "from to\n1 2\nfrom to\n2 3\n3 4\n",
    "sep=;\nsource;target\n1;2\n2;3\n3;4\n", "Links from Jan to May\nu v\n1 2\n2 3\n3 4\n",
])
def test_spellings_of_one_graph(linkeval, content):
    assert read(linkeval, content, "--directed").keys() == PATH


@pytest.mark.parametrize("head", ["", "Source,Target\n", "node_1,node_2\n", "u,v\n",
                                  "Our friends\n\nFromNodeId,ToNodeId\n"])
def test_a_header_above_names_is_no_link(linkeval, head):
    assert read(linkeval, head + "ann,bob\nbob,cy\ncy,di\n").keys() == NAMED


@pytest.mark.parametrize("content, expected", [
    ("node1 node2\nnode3 node4\n", "4 2 0 0"), ("u v\nx y\n", "4 2 0 0"),
    ("start end 3\nend far 1\n", "3 2 0 0"), ("a 1\n1 2\n2 3\n3 4\n", "5 4 0 0"),
    ("p#1 q\nq r#2\np#3 q\n", "4 3 0 0"), ("007 7\n7 7.0\n", "3 2 0 0"),
    ("1 2\n1 2\n2 3\n2 3\n2 3\n3 4\n", "4 3 0 3"), ("1 2\n2 3\n1 3\n3 4\n1 1\n5 5\n", "5 4 2 0"),
    ("1 2\n2 1\n2 3\n3 2\n3 4\n4 3\n4 5\n5 4\n1 5\n5 1\n", "5 5 0 5"),
    ("New York\tSan Jose, CA\nSan Jose, CA\tRome\n", "3 2 0 0"),
    ("% sym unweighted\n% 2 5 5\n1 2\n2 3\n", "5 2 0 0"),
    (MATRIX + "pattern symmetric\n% note\n5 5 2\n2 1\n3 3\n", "5 1 1 0"),
    (MATRIX[1:] + "real symmetric\n% 4 4 2\n2 1 5\n3 1 7\n", "4 2 0 0"),
    ("\ufeff*Vertices 4\n*Arcs\n*Edges\n1 2\n2 1\n", "4 1 0 1"),
    ("graph [ node [ id 1 ] node [ id 5 ] node [ id 9 ] edge [ source 1 target 5 ] ]", "3 1 0 0"),
])
def test_counts(linkeval, content, expected):
    assert counts(linkeval, linkeval.write("g", content)) == "false " + expected


@pytest.mark.parametrize("content", [
    "% asym posweighted\n1 2 5\n2 1 6\n2 3 7\n",
    MATRIX + "real general\n3 3 3\n1 2 5\n2 1 6\n2 3 7\n",
    "*Vertices 3\n*Arcs\n1 2 5\n2 1 6\n2 3 7\n*Edges\n",
    'Creator "x"\ngraph [ directed 1 node [ id 7 label "1" ] node [ id 8 label "2" ] node [ id 9 '
    'label "3" ] edge [ source 7 target 8 value 5 ] edge [ source 8 target 7 value 6 ] '
    'edge [ source 8 target 9 value 7 ] ]',
    '<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="w" for="edge" '
    'attr.name="weight" attr.type="double"/><graph edgedefault="directed">' + "".join(
        f'<edge source="{u}" target="{v}"><data key="w">{w}</data></edge>'
        for u, v, w in ["125", "216", "237"]) + "</graph></graphml>",
])
def test_formats_declare_direction_and_values(linkeval, content):
    assert read(linkeval, content, "--values", "weight") == {
        ("1", "2"): 5, ("2", "1"): 6, ("2", "3"): 7}


def test_names_are_written_back_unchanged(linkeval):
    names = ["9007199254740993", "9007199254740992", "4294967297", "#tag", 'a "b"', '"', " pad ",
             "a,b;c", "tab\there", "\udce9t\udce9", "é", "1 2", "x" * 4096, "x" * 12, "x" * 13]
    text = "".join('"{}" zz\n'.format(name.replace('"', '""')) for name in names)
    links = read(linkeval, text.encode(errors="surrogateescape"), "--directed")
    assert links.keys() == {(name, "zz") for name in names}
    written = [(linkeval.folder / "parts" / name).read_bytes()
               for name in ("train.tsv", "probe.tsv")]
    assert read(linkeval, b"".join(written), "--directed") == links
    assert counts(linkeval, "g", "--node-list", "parts/nodes.txt") == "false 16 15 0 0"


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_encoding(linkeval, encoding):
    text = "".join(f"é€{i} ü\n" for i in range(20000))
    links = read(linkeval, text.encode(encoding), "--encoding", encoding)
    assert links.keys() == {(f"é€{i}", "ü") for i in range(20000)}


@pytest.mark.parametrize("direction", ["--directed", "--undirected"])
@pytest.mark.parametrize("values", ["weight", "distance", "sign"])
def test_large_file_agrees_with_a_dictionary(linkeval, direction, values):
    draw = random.Random(values)
    names = [f"n{i}" + "-longer" * (i % 3) for i in range(700)]
    rows = [(draw.choice(names[:40]), draw.choice(names), draw.uniform(0.1, 9), draw.randrange(4))
            for _ in range(270000 if values == "distance" else 35000)]
    if values == "sign":
        rows = [(u, v, value - 4, time) for u, v, value, time in rows]
    groups = {}
    for u, v, value, time in rows:
        if u != v:
            link = (u, v) if direction == "--directed" else (min(u, v), max(u, v))
            groups.setdefault(link, []).append((time, value))

    def merge(group):
        if values == "sign":
            return math.copysign(1, min(value for time, value in group if time == max(group)[0]))
        total = 0
        for value in sorted(value for _, value in group):
            total += value
        return total if values == "weight" else min(value for _, value in group)

    assert read(linkeval, rows, direction, "--values", values, env={"OMP_NUM_THREADS": "3"}) == {
        link: merge(group) for link, group in groups.items()}


def test_values_and_columns(linkeval):
    expected = {("a", "b"): 0.5, ("b", "c"): 1.234}
    weight = ["--directed", "--values", "weight"]
    assert read(linkeval, "Weight;To;From\n0,5;b;a\n1,234;c;b\n", *weight) == expected
    assert read(linkeval, "a;b;1.234,5\nb;c;1,234,567.5\n", *weight) == {
        ("a", "b"): 1234.5, ("b", "c"): 1234567.5}
    assert read(linkeval, "x b .5 a\ny c 1234e-3 b\n", *weight,
                "--columns=-,target,value,source") == expected


@pytest.mark.parametrize("times", [
    ["3", "1e0", "2.5"], ["2020-03-01", "2019/12/31", "2020-02-29T23:59"],
    ["2020-01-01 10:00:01", "2020-01-01 9:00", "2020-01-01T12:00:00+02:00"],
    ["2020-01-01 1:00 PM", "2020-01-01 12:30 am", "2020-01-01 12:59:59 PM"],
    ["2020-01-01 09:00:00 -0300", "2020-01-01 11:00:00 +00:00", "2020-01-01 13:00 +0200"],
    ["2020-01-01T09:00 -0300", "2020-01-01T11:00 GMT", "2020-01-01T11:30:00 Z"],
    ["2020/10/1", "2020/9/30", "2020.2.1"], ["01.02.2020", "2.1.2020", "31.12.2019"],
    ["01/02/2020", "02/01/2020", "31/01/2020"], ["02/01/2020", "01/02/2020", "1/31/2020"],
    ["2-1-2020 12:10 AM", "1-2-2020 11:00 PM", "1-31-2020 11:59 PM"],
    ["5-September-2020 9:00", "5-September-2020 8:00", "5-September-2020 8:30"],
    ["2020-01-01 1:00 p.m.", "2020-01-01 11:00 a.m.", "2020-01-01 12:00 P.M."],
    ["January 31, 2020 8:30 PM", "January 31, 2020 9:30 AM", "January 30, 2020 11:30 PM"],
    ["1 Feb 2020", "January 31, 2020", "15 SEPT 2019"], ["1-feb-2020", "31-Jan-2020", "2020-01-02"],
])
@pytest.mark.parametrize("gap", [" ", ";"])
def test_the_latest_link_is_hidden(linkeval, times, gap):
    rows = [("source", "target", "time"), *((str(i), str(i + 1), t) for i, t in enumerate(times))]
    text = "".join(gap.join(row) + "\n" for row in rows)
    read(linkeval, text, "--split", "temporal", "--probe", "0.3")
    assert rows_of(linkeval.folder / "parts" / "probe.tsv") == [["0", "1"]]


@pytest.mark.parametrize("gap, late, early", [
    (",", "2020-01-01T11:00:00Z,pt", "2020-01-01T10:00:00Z,et"),
    (",", "2020-01-01T11:00:00Z,am", "2020-01-01T10:00:00Z,pm"),
    (",", "2020-01-01 11:00 UTC,+1000", "2020-01-01 10:00 UTC,-0900"),
    (" ", "2020-01-01 09:00:00 -0500 EST", "2020-01-01 11:00:00 +0100 CET")])
def test_a_column_after_a_zone_is_no_second_zone(linkeval, gap, late, early):
    rows = [("0", "1", "1", late), ("1", "2", "1", early), ("2", "3", "1", early)]
    read(linkeval, "".join(gap.join(row) + "\n" for row in rows), "--split", "temporal",
         "--probe", "0.3")
    assert rows_of(linkeval.folder / "parts" / "probe.tsv") == [["0", "1"]]


@pytest.mark.parametrize("content, options, message", [
    ("", "", "no link"), ("source,target\n", "", "no link"), ("1 1\n", "", "only self-loops"),
    ("1 2\n3\n4 5\n", "", "g, line 2: the row has no target"), ("1\n1 2\n2 3\n", "", "line 1"),
    ("1 2\r\n" * 90000 + "3\r\n" + "4\r\n" * 90000, "", "line 90001:"),
    ("a,b\nb,c\n,d\n", "", "line 3: the row has no source"),
    ("a b\nNew York Rome\n", "", "line 2: the row has 3 columns"),
    ("1 2\n2 3 4 5 6\n", "", "line 2: the row has 5 columns"),
    ('a b\n"c d\n', "", "line 2: a quote is not closed"),
    ("a,b\n#N/A,c\n", "", "line 2: the row begins with the spreadsheet error"),
    ("target,weight\na,1\nb,2\nc,3\n", "", "where a node's column should be"),
    *((f"from,to\n{units}\n1,2\n2,3\n3,4\n", "", "line 2: text stands between the header")
      for units in ("-,-", "[id],[id]", "int,integer")),
    ("a #b\n#b c\n", "", "line 2: this may be a comment"),
    ("1 2\nsource target\n2 3\n", "", "line 2 looks like a header"),
    ("1 2\n".encode("utf-16"), "", "--encoding"), (b"a \xff\n", "--encoding utf-8", "--encoding"),
    ("a " + "b" * 4097, "", "limit of 4096"), ("1 2\n" + "b" * 2000000, "", "limit of 1048576"),
    ("1 2 1\n2 3 -1\n", "", "line 2: the value -1 is negative"),
    ("1 2 0\n", "--values sign", "no sign"), ("1 2 0\n", "--values weight", "positive"),
    ("1 2 nan\n", "--values weight", "not a number"), ("1 2\n", "--values distance", "no value"),
    ("1 2 inf\n", "--values weight", "finite"), ("1 2 1,234\n", "--values weight", "thousands"),
    ("1;2;0,5\n2;3;1.234\n", "--values weight", "line 2: the point may mark thousands"),
    ("1 2 1e308\n2 1 1e308\n", "--values weight", "infinity"),
    ("1 2 1 01/02/2024\n", "--values sign", "line 1: the date may have the day or the month"),
    ("1 2 1 13/02/2024\n2 3 1 02/13/2024\n", "--values sign", "line 2: the date has the month"),
    *((f"1 2 1 2024-01-31{gap}08:30 {zone}\n", "--values sign", "zone must be an offset")
      for gap in " T" for zone in ("EST", "cest", "PM PDT", "UTC+2", "Europe/Rome")),
    ("1 2 1 13/02/24\n", "--values sign", "13/02/24"),
    ("1 2 1 31.02.2024\n", "--values sign", "31.02.2024"),
    ("1 2 1 2020\n2 3 1 2020-01-01\n", "--values sign", "a date"),
    ("% bip unweighted\n1 1\n", "", "bipartite"), ("*Vertices 3 1\n*Edges\n1 2\n", "", "bipartite"),
    ("% sym unweighted\n% 3 3 3\n1 2\n", "", "truncated"),
    (MATRIX + "pattern general\n2 3 1\n1 2\n", "", "rectangular"),
    (MATRIX + "pattern general\n3 3 2\n1 2\n", "", "truncated"),
    (MATRIX + "pattern general\n3 3 1\n1 4\n", "", "line 3: '4' is not an index"),
    (MATRIX + "pattern general\n2147483648 2147483648 1\n1 2\n", "", "limit"),
    ("*Vertices 2147483648\n", "", "limit"), ("% sym\n% 1 2147483648 2147483648\n", "", "limit"),
    ("*Vertices 3\n*Arcs\n1 2\n*Edges\n2 3\n", "", "--undirected"),
    ("graph [ node [ id 1 ] edge [ source 1", "", "GML"), ("graph [ " + "a [ " * 300, "", "nests"),
    ("<graphml>" + "<a>" * 300, "", "nests"), ("<!DOCTYPE html>\n<p> x\n", "", "web page"),
], ids=lambda value: repr(value[:24]))
def test_refusals_name_the_cause(linkeval, content, options, message):
    assert message in refusal(linkeval, content, *options.split())


@pytest.mark.parametrize("option", ["--columns=source", "--columns=source,taget",
                                    "--columns=source,target,source", "--encoding=nonesuch"])
def test_bad_reading_options(linkeval, option):
    assert option.split("=")[0][2:-1] in refusal(linkeval, "1 2\n", option, status=2)


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(content):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, data in [("g/README.g", b"About\n"), ("g/out.g", content)]:
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def zstd_stored(content):
    """One frame with one raw block."""
    return (b"\x28\xb5\x2f\xfd\xa0" + len(content).to_bytes(4, "little")
            + (len(content) << 3 | 1).to_bytes(3, "little") + content)


PACKERS = {
    "gzip": gzip.compress, "bzip2": bz2.compress, "xz": lzma.compress, "zstd": zstd_stored,
    "members": lambda text: gzip.compress(text[:9000]) + gzip.compress(text[9000:]),
    "zip": lambda text: zipped({"readme.html": "x", "g.txt": text}), "tar": tarred,
    "tar.gz": lambda text: gzip.compress(tarred(text)),
    "tar.bz2": lambda text: bz2.compress(tarred(text)),
}


@pytest.mark.parametrize("kind", PACKERS)
def test_archives_are_read_whole_or_refused(linkeval, kind):
    packed = PACKERS[kind]("".join(f"{i} {i + 1}\n" for i in range(5000)).encode())
    assert counts(linkeval, linkeval.write("g", packed)) == "false 5001 5000 0 0"
    middle = len(packed) // 2
    damaged = [packed[:middle], packed[:len(packed) // 5]]
    if kind not in ("tar", "zip"):
        damaged.append(packed[:-1])
    if kind not in ("tar", "zstd"):
        damaged.append(packed[:middle] + bytes([packed[middle] ^ 1]) + packed[middle + 1:])
    for content in damaged:
        assert "get the file again" in refusal(linkeval, content)


def test_archive_of_two_graphs(linkeval):
    assert "'a' and 'b'" in refusal(linkeval, zipped({"a": "1 2\n", "b": "2 3\n"}))


def test_standard_input_and_node_list(linkeval):
    nodes = linkeval.write("nodes.csv", "Id,Label\n1,one\n9,nine\n")
    assert counts(linkeval, "-", "--node-list", nodes, stdin="1 2\n") == "false 3 1 0 0"


def test_given_files(linkeval):
    def run(test, negatives="1 9\n"):
        return linkeval("run", linkeval.write("g", "1 2\n2 3\n"), "--no-report", "--test",
                        linkeval.write("t", test), "--negatives", linkeval.write("n", negatives),
                        status=1).stderr

    assert "the link 2 3 is in both" in run("3 2\n")
    assert "the pair 3 1 is a link" in run("1 3\n", "3 1\n")
    assert "t, line 2" in run("1 3\n4\n")


def test_declared_size_is_checked_against_memory(linkeval):
    if b"__asan_init" in open(linkeval.program, "rb").read():
        pytest.skip("AddressSanitizer needs a large address space")
    linkeval.write("g", MATRIX + "pattern general\n90000000 90000000 1\n1 2\n")
    done = subprocess.run(["sh", "-c", 'ulimit -v 1000000; exec "$0" stats g', linkeval.program],
                          cwd=linkeval.folder, capture_output=True, text=True, timeout=20)
    assert done.returncode == 1 and "MB of memory" in done.stderr


@needs_data
def test_public_files(linkeval):
    for name, *expected in rows_of(DATA / "formats" / "expected.tsv")[1:]:
        found = counts(linkeval, DATA / "formats" / name, "--values", "ignore")
        assert found.split() == expected, name


@pytest.mark.parametrize("other, warns", [
    ("ZOË", True), ("Zoe\u0308", True), ("Zoë.", True), ("Ｚoë", True), ("Zoe", False)])
def test_names_that_look_alike_stay_apart_with_a_warning(linkeval, other, warns):
    graph = linkeval.write("g", f"Ann,Zoë\nBob,{other}\n")
    for done in (linkeval("stats", graph), linkeval("run", graph, "--runs", 1, "--no-report")):
        assert ("count as two nodes" in done.stderr) == warns
    assert counts(linkeval, graph) == "false 4 2 0 0"


def test_many_names_are_put_in_byte_order(linkeval):
    names = [f"{stem}{i}" for stem in ("", "a long common stem/") for i in range(20000)]
    rows = "".join(f"hub\t{name}\n" for name in random.Random(1).sample(names, len(names)))
    linkeval("split", linkeval.write("g", rows), "--out", "parts", "--threads", 3)
    assert (linkeval.folder / "parts/nodes.txt").read_text().splitlines() == sorted(names + ["hub"])


ODD_NAMES = ["0", "00", "007", "1.0", "1e3", "-1", "+1", "10a", "9:", "/1", "9999999", "10000000",
             "99999999", "12345678901234567890", "1000000", "1000000x", "a", "é"]


@pytest.mark.parametrize("seed, gap, more, ending", [
    (0, "\t", 0, "\n"), (1, " ", 1, "\r\n"), (2, ",", 2, "\n"), (3, ";", 0, "\r\n"),
    (4, " ", 0, "\r"), (5, "\t", 1, "\n")])
@pytest.mark.parametrize("packed", [False, True])
def test_numerals_are_names_like_any_other(linkeval, seed, gap, more, ending, packed):
    """Long rows come first, so that the file holds more rows than its start suggests."""
    draw = random.Random(seed)

    def name(row):
        digits = 7 if row < 9000 else draw.randint(1, 7 - row // 24000)
        return draw.choice(ODD_NAMES) if draw.random() < 0.01 else str(draw.randrange(10 ** digits))

    rows = [(name(row), name(row)) for row in range(140000)]
    lines = [draw.choices(["", " ", "  ", ending, "# note" + ending], [90, 7, 1, 1, 1])[0] +
             gap.join([*row, *(str(draw.randrange(10 ** 9)) for _ in range(more))]) for row in rows]
    text = ending.join(lines).encode()
    links = read(linkeval, gzip.compress(text, 1) if packed else text, "--directed", "--threads", 3)
    assert links.keys() == {(u, v) for u, v in rows if u != v}
    nodes = (linkeval.folder / "parts/nodes.txt").read_text().splitlines()
    assert nodes == sorted({name for row in rows for name in row}, key=str.encode)
