"""Usage: serve-chdb.py DATA PORT

Answers queries over HTTP from the chdb that Python finds, so that the tests can run on the oldest ClickHouse that docai
supports. That engine has no HTTP interface of its own. There are no users, and all requests share one session.
"""

import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from chdb.session import Session

NOT_SETTINGS = {"query", "query_id", "database", "default_format", "wait_end_of_query"}

session = Session(sys.argv[1])
one_at_a_time = threading.Lock()


def quoted(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'").replace("\0", "\\0") + "'"


def run(fields: dict[str, str], body: str) -> bytes:
    with one_at_a_time:
        for name, value in fields.items():
            if name not in NOT_SETTINGS:
                session.query(f"SET {name} = {quoted(value)}")
        query = f"{fields.get('query', '')}\n{body}"
        return session.query(query, fields.get("default_format", "TabSeparated")).bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.answer(200, b"Ok.\n")

    def do_POST(self) -> None:
        fields = dict(parse_qsl(urlsplit(self.path).query, keep_blank_values=True))
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        try:
            self.answer(200, run(fields, body))
        except RuntimeError as error:
            self.answer(500, str(error).encode())

    def answer(self, status: int, body: bytes) -> None:
        self.send_response_only(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
