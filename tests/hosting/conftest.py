import socketserver
import threading

import pytest


class Scores(socketserver.ThreadingTCPServer):
    """Takes a score on a line and, once `answer` is set, replies with ten times as much."""

    daemon_threads = True

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Upload)
        self.port, self.received, self.answer = self.server_address[1], [], threading.Event()


class Upload(socketserver.StreamRequestHandler):
    def handle(self):
        score = int(self.rfile.readline())
        self.server.received.append(score)
        self.server.answer.wait(20)
        self.wfile.write(b"%d\n" % (score * 10))


@pytest.fixture
def server():
    with Scores() as scores:
        threading.Thread(target=scores.serve_forever, args=(0.01,), daemon=True).start()
        yield scores
        scores.answer.set()
        scores.shutdown()


@pytest.fixture
def unseen_display(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # where a crash leaves its recording
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
