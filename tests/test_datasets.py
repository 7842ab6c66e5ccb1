"""Named datasets, and fetching them from a server of the test's own."""
import configparser
import gzip
import http.server
import threading

import pytest
from conftest import DATA, ROOT, needs_data


def stats(linkeval, name, *options, data=""):
    done = linkeval("stats", name, "--only", "directed,nodes,links", *options,
                    env={"LINKEVAL_DATA": str(data)})
    return done.stdout.split()[1::2]


def test_example_is_built_in_and_takes_options(linkeval):
    assert stats(linkeval, "example") == ["false", "9", "11"]
    assert stats(linkeval, "example", "--directed") == ["true", "9", "11"]
    linkeval.write("example", "a b\n")
    assert stats(linkeval, "example") == ["false", "2", "1"]


def test_missing_datasets_say_how_to_get_them(linkeval):
    assert "linkeval fetch twitter" in linkeval("stats", "twitter", status=1).stderr
    assert "USAir.mtx" in linkeval("fetch", "usair", status=1).stderr
    assert "'twitter'" in linkeval("stats", "twiter", status=1).stderr
    assert "'twitter'" in linkeval("fetch", "twiter", status=2).stderr


@pytest.mark.parametrize("options", [[], ["--directed"]])
def test_wrong_fingerprint(linkeval, options):
    linkeval.write("data/sub/facebook_combined.txt.gz", gzip.compress(b"1 2\n"))
    done = linkeval("stats", "facebook", *options, env={"LINKEVAL_DATA": "none:data"}, status=1)
    assert "fingerprint" in done.stderr


@needs_data
def test_every_dataset_verifies(linkeval):
    manifest = configparser.ConfigParser(interpolation=None)
    manifest.read(ROOT / "datasets" / "manifest.ini")
    found = {name: stats(linkeval, name, data=DATA) for name in manifest if name.islower()}
    assert found["twitter"] == ["true", "81306", "1768135"]
    assert found["wiki-vote"] == ["true", "7115", "103689"]
    assert stats(linkeval, "wiki-vote", "--undirected", data=DATA) == ["false", "7115", "100762"]


class Mirror(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, body, missing = self.server.replies.pop(0)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body) + missing))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def mirror(linkeval):
    with http.server.HTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.asked = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        linkeval.env = {key: value for key, value in linkeval.env.items()
                        if not key.lower().endswith("_proxy")}
        linkeval.env["LINKEVAL_MIRROR"] = server.url + "/files"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def cached(linkeval):
    return [path.name for path in (linkeval.folder / "cache" / "linkeval").iterdir()]


@pytest.mark.parametrize("replies, message", [
    ([(404, b"", 0)], "404"),
    ([(503, b"", 0), (200, b"1 2", 5), (200, b"1 2\n", 0)], "fingerprint")])
def test_failed_fetch_leaves_nothing(linkeval, mirror, replies, message):
    mirror.replies = list(replies)
    assert message in linkeval("fetch", "facebook", status=1).stderr
    assert mirror.asked == ["/files/facebook_combined.txt.gz"] * len(replies)
    assert cached(linkeval) == []


def test_fetch_goes_through_a_proxy(linkeval, mirror):
    mirror.replies = [(404, b"", 0)]
    linkeval("fetch", "facebook", env={"http_proxy": mirror.url}, status=1)
    assert mirror.asked == [mirror.url + "/files/facebook_combined.txt.gz"]


@needs_data
def test_fetch_replaces_a_damaged_copy_once(linkeval, mirror):
    lines = gzip.decompress((DATA / "papers" / "facebook_combined.txt.gz").read_bytes())
    mirror.replies = [(200, gzip.compress(b"\n".join(lines.splitlines()[::-1]), 1), 0)]
    linkeval.write("cache/linkeval/facebook_combined.txt", "1 2\n")
    linkeval("fetch", "facebook", "facebook")
    assert cached(linkeval) == ["facebook_combined.txt.gz"]
    assert stats(linkeval, "facebook") == ["false", "4039", "88234"]
