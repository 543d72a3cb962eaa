"""As much of the Hugging Face Hub as its clients need to push and to load, on this machine."""

import base64
import hashlib
import json
import re
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

from loopback import Loopback

TOKEN = "hf_made_up"


class Hub(Loopback):
    """`repos["models/user/name"]` has `private` and `files`. After `uploads_left` large files, the rest are refused."""

    def __init__(self):
        self.repos, self.large, self.uploads, self.uploads_left = {}, {}, [], 10**6
        hub = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                path = unquote(urlsplit(self.path).path)
                allowed = path.startswith("/large/") or self.headers.get("Authorization") == f"Bearer {TOKEN}"
                status, reply, *headers = hub.reply(self.command, path, body) if allowed else (401, {"error": "No."})
                content = reply if isinstance(reply, bytes) else json.dumps(reply).encode()
                self.send_response(status)
                for name, value in {"Content-Length": len(content), **(headers[0] if headers else {})}.items():
                    self.send_header(name, value)
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(content)

            do_POST = do_PUT = do_HEAD = do_GET

            def log_message(self, *_):
                pass

        super().__init__(Handler)
        self.environment = {"HF_ENDPOINT": self.url, "HF_TOKEN": TOKEN, "HF_HUB_DISABLE_XET": "1"}

    def reply(self, method, path, body):
        if path in ("/api/whoami-v2", "/api/validate-yaml"):
            return 200, {"name": "user", "errors": [], "warnings": []}
        if path == "/api/repos/create":
            return self._create(json.loads(body))
        if path.endswith("/info/lfs/objects/batch"):
            return 200, {"objects": list(map(self._large_file, json.loads(body)["objects"]))}
        if path.startswith("/large/"):
            return self._store(path.rpartition("/")[2], body)
        found = re.fullmatch(r"/(?:api/)?(?:(model|dataset|space)s/)?(user/[^/]+)/?([^/]*)/?([^/]*)/?(.*)", path)
        if not found or (key := f"{found[1] or 'model'}s/{found[2]}") not in self.repos:
            return 404, {}, {"X-Error-Code": "RepoNotFound"}
        return self._about(found[2], self.repos[key], found[3], found[5], body)

    def _create(self, asked):
        kind, name = asked.get("type") or "model", f"user/{asked['name']}"
        private = asked.get("private") or asked.get("visibility") == "private"
        status = 409 if f"{kind}s/{name}" in self.repos else 200
        self.repos.setdefault(f"{kind}s/{name}", {"private": bool(private), "files": {}})
        return status, {"url": f"{self.url}/{'' if kind == 'model' else f'{kind}s/'}{name}"}

    def _large_file(self, asked):
        upload = {"actions": {"upload": {"href": f"{self.url}/large/{asked['oid']}"}}}
        return asked | ({} if asked["oid"] in self.large else upload)

    def _store(self, digest, content):
        if self.uploads_left <= 0:
            return 400, {"error": "the connection broke"}
        self.uploads_left -= 1
        self.uploads.append(digest)
        self.large[digest] = content
        return 200, {}

    def _about(self, name, repo, action, rest, body):
        files = repo["files"]
        commit = hashlib.sha1(repr([(path, _id(data)) for path, data in files.items()]).encode()).hexdigest()
        if action == "preupload":
            modes = {True: "lfs", False: "regular"}
            paths = (each["path"] for each in json.loads(body)["files"])
            large = (".safetensors", ".parquet")
            return 200, {
                "files": [{"path": p, "uploadMode": modes[p.endswith(large)], "shouldIgnore": False} for p in paths]
            }
        if action == "commit":
            self._commit(files, body)
            return 200, {"commitUrl": f"{self.url}/{name}/commit/{commit}", "commitOid": commit}
        if action == "resolve":
            if rest not in files:
                return 404, {}, {"X-Error-Code": "EntryNotFound", "X-Repo-Commit": commit}
            return 200, files[rest], {"ETag": f'"{_id(files[rest])}"', "X-Repo-Commit": commit}
        if action in ("tree", "paths-info"):
            inside = [path for path in files if path.startswith(f"{rest}/" if rest else "")]
            folders = {path.rpartition("/")[0] for path in inside} - {"", rest}
            entries = [
                {"type": "file", "path": path, "size": len(files[path]), "oid": _id(files[path])} for path in inside
            ]
            entries += [{"type": "directory", "path": path, "oid": commit} for path in folders]
            if action == "paths-info":
                return 200, [entry for entry in entries if entry["path"] in re.split(r'[=&"]', unquote(body.decode()))]
            return (200, entries) if entries else (404, {}, {"X-Error-Code": "EntryNotFound"})
        siblings = [{"rfilename": path} for path in files]
        return 200, {"id": name, "sha": commit, "private": repo["private"], "siblings": siblings}

    def _commit(self, files, body):
        for line in map(json.loads, body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                files[value["path"]] = self.large[value["oid"]]
            elif line["key"] == "deletedFile":
                del files[value["path"]]


def _id(content):
    return hashlib.sha1(content).hexdigest()
