"""Locked environments, locked variables and active bindings."""

from __future__ import annotations

from minir.runtime import Promise, builtin
from minir.values import ActiveBinding, Environment, Function, RError
from minir.values.environments import GuardedVars


@builtin("lockEnvironment", visible=False)
def lock_environment(env: Environment, bindings: bool = False) -> None:
    """Forbid adding or removing variables, and optionally changing them."""
    guarded = env.guard()
    guarded.sealed = True
    for name in list(guarded) if bindings else ():
        lock_binding(name, env)


@builtin("environmentIsLocked")
def environment_is_locked(env: Environment) -> bool:
    """Whether variables cannot be added to an environment."""
    return isinstance(env.vars, GuardedVars) and env.vars.sealed


def _bound(sym: str, env: Environment) -> GuardedVars:
    if sym not in env.vars:
        raise RError(f'no binding for "{sym}"')
    return env.guard()


@builtin("lockBinding", visible=False)
def lock_binding(sym: str, env: Environment) -> None:
    """Forbid changing a variable."""
    guarded = _bound(sym, env)
    if not isinstance(guarded[sym], (ActiveBinding, Promise)):
        env.get(sym)  # Reading ends any updating in place, which would go past the lock.
    guarded.locked.add(sym)


@builtin("unlockBinding", visible=False)
def unlock_binding(sym: str, env: Environment) -> None:
    """Allow changing a locked variable again."""
    _bound(sym, env).locked.discard(sym)


@builtin("bindingIsLocked")
def binding_is_locked(sym: str, env: Environment) -> bool:
    """Whether a variable is locked."""
    return sym in _bound(sym, env).locked


@builtin("makeActiveBinding", visible=False)
def make_active_binding(sym: str, fun: Function, env: Environment) -> None:
    """Make a variable that calls a function whenever it is read or set."""
    if sym in env.vars and type(env.vars[sym]) is not ActiveBinding:
        raise RError("symbol already has a regular binding")
    env.guard()[sym] = ActiveBinding(fun)


@builtin("bindingIsActive")
def binding_is_active(sym: str, env: Environment) -> bool:
    """Whether a variable was made by `makeActiveBinding`."""
    return type(_bound(sym, env)[sym]) is ActiveBinding
