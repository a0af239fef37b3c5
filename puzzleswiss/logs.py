"""Logging that holds no codes, secret links or passwords."""

import logging
import re
import traceback

FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
HIDDEN = "[hidden]"
SECRETS = [
    # gunicorn names the path of a request that failed.
    re.compile(r"(Error handling request |Invalid request from ).*"),
    # PostgreSQL quotes the values of a row that it refuses.
    re.compile(r"(DETAIL: +|CONTEXT: +|invalid input syntax for ).*"),
    re.compile(r"(://[^:/@\s]*:)\S*(?=@)"),
]
#: These have handlers of their own.
SERVER_LOGGERS = ("gunicorn.error",)


def without_secrets(text: str) -> str:
    for secret in SECRETS:
        text = secret.sub(rf"\1{HIDDEN}", text)
    return text


def start_logging() -> None:
    """Send warnings and errors to standard error, unless the server has set up another place."""
    logging.basicConfig(format=FORMAT)
    for name in (None, *SERVER_LOGGERS):
        for handler in logging.getLogger(name).handlers:
            handler.addFilter(_hide_secrets)


def _hide_secrets(record: logging.LogRecord) -> bool:
    record.msg, record.args = without_secrets(record.getMessage()), None
    if record.exc_info and record.exc_info[1]:
        lines = traceback.format_exception(record.exc_info[1])
        record.exc_text = without_secrets("".join(lines)).rstrip()
    return True
