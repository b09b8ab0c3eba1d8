"""Stands in for the service that sends licences: it prints each delivery that it is asked for."""

from http.server import BaseHTTPRequestHandler, HTTPServer


class Deliveries(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        print("deliver", body, "with key", self.headers["Idempotency-Key"], flush=True)
        self.send_response(204)
        self.end_headers()


if __name__ == "__main__":
    HTTPServer(("127.0.0.1", 8421), Deliveries).serve_forever()
