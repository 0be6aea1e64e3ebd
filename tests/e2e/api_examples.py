"""The calls that /docs fills in, as its "Try it out" would send them."""

import json


def prefilled_calls(document):
    """Yields the name and the httpx arguments of each call that needs nothing more from its reader."""
    for path, verbs in document["paths"].items():
        for verb, operation in verbs.items():
            parameters = operation["parameters"]
            content = operation.get("requestBody", {}).get("content", {})
            takes_file = content and "application/json" not in content
            has_blank = any(each.get("required") and "example" not in each for each in parameters)
            if takes_file or has_blank:
                continue
            in_path, in_query = (
                {each["name"]: each["example"] for each in parameters if each["in"] == place and "example" in each}
                for place in ("path", "query")
            )
            body = content["application/json"]["example"] if content else None
            if "<" not in json.dumps([in_query, body]):
                call = {"method": verb, "url": path.format(**in_path), "params": in_query, "json": body}
                yield operation["operationId"], call
