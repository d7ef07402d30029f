"""A warm process from which workers are forked. It ends, with all of them, when its host does."""

from __future__ import annotations

import contextlib
import gc
import importlib
import os
import signal
import socket
import struct
from typing import NoReturn

from minir.runtime.gateway import Gateway
from minir.runtime.packages import DEFAULT_PACKAGES, package_index

from ..engine import Engine, Record
from . import lockdown, wire, worker
from .processes import NUMBER, SCRATCH_PREFIX, remove_scratch

_PRELOADED = (
    "minir.compiler",
    "minir.embedding.isolation.service",
    "minir.teaching.grading.judge",
    "minir.teaching.hints",
    "scipy.linalg",
    "scipy.special",
)
_WARM_UP = """
set.seed(1); d <- data.frame(x = rnorm(9), y = runif(9), g = factor(sample(rep(1:3, 3))))
summary(d); str(d); head(d[d$x > 0, ]); table(d$g); tapply(d$y, d$g, mean); aggregate(y ~ g, d, sd)
fit <- lm(y ~ x + g, d); summary(fit); anova(fit); predict(fit, d); confint(fit); t.test(d$x)
f <- function(n) { s <- 0; for (i in seq_len(n)) if (i %% 2 == 0) s <- s + i; s }; sapply(1:30, f)
cat(sprintf("%.2f", median(d$x)), paste(round(quantile(d$y), 2)), "\\n"); all.equal(1, 2)
read.csv(text = "a,b\\n1.5,x"); plot(y ~ x, d); hist(d$x); head(mtcars); head(iris); head(cars)
"""


def _warm_up() -> None:
    index = package_index()
    sources = (s for name in (*DEFAULT_PACKAGES, "testthat") for s in index[name].values())
    for module in {*_PRELOADED, *(source.module for source in sources if source.may_be_function)}:
        importlib.import_module(module)
    engine = Engine(Gateway())
    engine.run(_WARM_UP, Record())
    engine.interpreter.close()
    lockdown.program_folders()
    lockdown.landlock_version()
    gc.collect()
    gc.freeze()


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _become_worker(host: socket.socket, requests: int, replies: int) -> NoReturn:
    try:
        host.close()
        lockdown.end_with_parent()
        pipe = os.fdopen(replies, "wb")
        wire.send(pipe, {})
        worker.serve(os.fdopen(requests, "rb"), pipe, is_forked=True)
    finally:
        os._exit(1)


def main() -> NoReturn:
    gc.disable()
    _warm_up()
    gc.enable()
    host, workers = socket.socket(fileno=0), set[int]()
    with contextlib.suppress(OSError, struct.error):
        while True:
            request, pipes, _, _ = socket.recv_fds(host, NUMBER.size, 2)
            (pid,) = NUMBER.unpack(request)
            if pid:
                workers.remove(pid)
                host.sendall(NUMBER.pack(_end(pid)))
                continue
            pid = os.fork() or _become_worker(host, *pipes)
            workers.add(pid)
            for pipe in pipes:
                os.close(pipe)
            host.sendall(NUMBER.pack(pid))
    for pid in workers:
        # A worker's working directory is a part of its scratch space.
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGSTOP)
            scratch = os.path.dirname(os.readlink(f"/proc/{pid}/cwd"))
            if os.path.basename(scratch).startswith(SCRATCH_PREFIX):
                remove_scratch(scratch)
        _end(pid)
    os._exit(0)
