"""Says which file declares each of the given R names."""

import sys

from minir.runtime.packages import package_index

for name in sys.argv[1:]:
    paths = [sources[name].path for sources in package_index().values() if name in sources]
    print(f"{name}: {', '.join(paths) or 'not declared'}")
