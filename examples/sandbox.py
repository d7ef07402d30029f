"""Running code that you do not trust."""

from minir import Sandbox

with Sandbox(seconds=1, memory_mb=256) as box:
    box["x"] = [2, 4, 9]
    for code in ("repeat {}", "numeric(1e10)", "system('date')", "mean(x)"):
        result = box.run(code)
        print(f"{code:<16}{result.error or result.value}")
