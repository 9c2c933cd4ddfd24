"""Stands before an S3 server on loopback. While the file `storm` exists, it fails requests in three ways."""

import http.client
import http.server
import itertools
import sys
from pathlib import Path

port, server_port, storm = int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3])
failures = itertools.cycle([503, 500, None])


class Proxy(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def body(self):
        """As it was sent, chunks and all."""
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = b""
        while size := int(line := self.rfile.readline(), 16):
            body += line + self.rfile.read(size + 2)
        return body + line + self.rfile.readline()

    def forward(self):
        body = self.body()
        if storm.exists():
            print("failed", self.command, self.path, flush=True)
            if status := next(failures):
                self.send_error(status)
            self.close_connection = True
            return
        server = http.client.HTTPConnection("127.0.0.1", server_port)
        server.request(self.command, self.path, body, dict(self.headers))
        reply = server.getresponse()
        data = reply.read()
        print("passed", self.command, self.path, flush=True)
        self.send_response_only(reply.status)
        for name, value in reply.getheaders():
            if name.lower() != "transfer-encoding":
                self.send_header(name, value)
        if reply.getheader("Content-Length") is None:
            self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)
        server.close()

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = forward


http.server.ThreadingHTTPServer(("127.0.0.1", port), Proxy).serve_forever()
