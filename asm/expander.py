"""Carrying out statements in text order: macros, includes, loops, scopes and routines."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from kyanite.isa.encoding import Indirect
from kyanite.isa.rules import Ring
from kyanite.isa.tables import INSTRUCTIONS

from . import declarations, limits, machine, ports, sapphire, scalars, secrecy, syntax
from .assignments import assemble_assignment
from .blocks import note_block
from .context import Context
from .diagnostics import Frame
from .errors import AlreadyReported, AssemblyError, GiveUp, LimitReached, Mistake, suggest
from .expressions import evaluate, integer, overriding_value, scope_of_call
from .program import Operation
from .text import read_text
from .values import (
    Closure,
    Computed,
    Failed,
    Label,
    Scope,
    Value,
    as_list,
    as_string,
    describe,
)

_DECLARATIONS: dict[str, Callable[[Context, syntax.Declare], Value]] = {
    "poly": declarations.declare_poly,
    "buffer": declarations.declare_buffer,
    "data": declarations.declare_data,
    "twiddles": declarations.declare_twiddles,
    "input": ports.declare_port,
    "output": ports.declare_port,
}
STATEMENTS: dict[str, Callable[[Context, syntax.Apply], None]] = {
    "config": machine.configure,
    "word": machine.emit_word,
    "declassify": secrecy.declassify,
    "refill": ports.refill,
    "fetch": ports.transfer,
    "deliver": ports.transfer,
    "host_entry": ports.declare_host_entry,
    **sapphire.STATEMENTS,
}
_RingChoice = tuple[Ring | None, int | None]  # a ring and the root that `config` chose for it


class Expander:
    def __init__(self, context: Context) -> None:
        self.context = context
        self._depth = 0
        self._statements = 0
        self._entries: dict[tuple[Closure, _RingChoice], Label] = {}
        self._ring_on_return: dict[Label, _RingChoice] = {}

    def run_file(self, body: syntax.Body, mistakes: list[Mistake]) -> None:
        for mistake in mistakes:
            self.context.report(mistake)
        if mistakes:
            raise GiveUp
        self._run(body)

    def _run(self, body: syntax.Body) -> None:
        context = self.context
        outer_position = context.position
        self._depth += 1
        try:
            self._count()
            self._look_ahead(body)
            for node in body:
                context.position = node.position
                self._attempt(node)
        finally:
            self._depth -= 1
            context.position = outer_position

    def _count(self) -> None:
        self._statements += 1
        if self._depth > limits.NESTING:
            fix = "a macro that uses itself needs a `when` to stop it"
            raise LimitReached(f"macros, includes and blocks nest over {limits.NESTING} deep", fix)
        if self._statements > limits.EXPANSION:
            message = f"the program expands to over {limits.EXPANSION:,} statements"
            raise LimitReached(message, "`loop` repeats at run time, where `for` unrolls")

    def _attempt(self, node: syntax.Statement) -> None:
        context = self.context
        try:
            try:
                self._count()
                self._statement(node)
            except RecursionError:
                raise LimitReached("this statement is nested too deeply") from None
        except (Mistake, AlreadyReported) as problem:
            if isinstance(problem, Mistake):
                context.report(problem)
            if isinstance(problem, LimitReached) or context.is_full_of_errors:
                raise GiveUp from None
            if isinstance(node, syntax.Include | syntax.Assert):
                raise GiveUp from None  # what follows relies on it
            if isinstance(node, syntax.Declare | syntax.Constant | syntax.DeclareOutcome):
                context.scope.names.setdefault(node.name, Failed())

    def _look_ahead(self, whole: syntax.Body) -> None:
        """Let labels, and the macros and routines outside `when`, be used before they appear."""
        scope = self.context.scope
        pending = [(whole, True)]
        while pending:
            body, certain = pending.pop()
            self.context.spend(len(body))
            for node in body:
                if isinstance(node, syntax.Label):
                    scope.labels.setdefault(node.name, Label(node.name))
                elif isinstance(node, syntax.Definition) and certain:
                    scope.names.setdefault(node.name, Closure(node, scope))
                elif isinstance(node, syntax.When):
                    pending.append((node.then + node.otherwise, False))
                elif isinstance(node, syntax.Schedule):
                    pending.append((node.body, certain))

    @contextmanager
    def _framed(self, kind: str, name: str, position: int) -> Iterator[None]:
        context = self.context
        outer = context.chain
        context.chain = (*outer, Frame(kind, name, context.sources.locate(position)))
        try:
            yield
        finally:
            context.chain = outer

    def _run_scoped(self, body: syntax.Body, scope: Scope | None = None) -> None:
        context = self.context
        outer, context.scope = context.scope, scope or Scope(context.scope)
        first = len(context.items)
        try:
            with context.data.scope(), context.polys.scope():
                self._run(body)
            note_block(context, context.scope, context.items[first:])
        finally:
            context.scope = outer

    def _statement(self, node: syntax.Statement) -> None:
        context = self.context
        match node:
            case syntax.Apply():
                self._invoke(node)
            case syntax.Assign():
                assemble_assignment(context, node)
            case syntax.Constant():
                context.define(node.name, self._constant(node))
            case syntax.For():
                for value in as_list(evaluate(context, node.sequence)):
                    self._run_scoped(node.body, Scope(context.scope, {node.variable: value}))
            case syntax.When():
                self._when(node)
            case syntax.Declare():
                context.check_new(node.name)
                context.define(node.name, _DECLARATIONS[node.kind](context, node))
            case syntax.DeclareOutcome():
                context.define(node.name, ports.declare_outcome(context, node))
            case syntax.Definition():
                known = context.scope.names.get(node.name)
                if not (isinstance(known, Closure) and known.node is node):
                    context.define(node.name, Closure(node, context.scope))
            case syntax.Label():
                context.place_label(context.scope.labels[node.name])
            case syntax.Goto():
                self._goto(node)
            case syntax.Call():
                self._call(node.target)
            case syntax.If():
                self._if(node)
            case syntax.While():
                self._while(node)
            case syntax.Loop():
                self._loop(node)
            case syntax.Block():
                self._run_scoped(node.body)
            case syntax.Schedule():
                outer, context.movable = context.movable, True
                self._run(node.body)
                context.movable = outer
            case syntax.Include():
                self._include(node)
            case syntax.Assert():
                self._assert(node)

    def _invoke(self, call: syntax.Apply) -> None:
        context, name = self.context, call.name.lower()
        own = context.scope.find(call.name)
        if isinstance(own, Closure) and isinstance(own.node, syntax.Definition):
            if own.kind == "routine":
                raise Mistake(f"`{call.name}` is a routine", f"write `call {call.name}`")
            scope = scope_of_call(context, own, call)
            with self._framed("macro", own.node.name, call.position):
                self._run_scoped(own.node.body, scope)
        elif name in INSTRUCTIONS:
            with sapphire.marking_instruction(context, call):
                machine.assemble_instruction(context, INSTRUCTIONS[name], call)
        elif name in STATEMENTS:
            STATEMENTS[name](context, call)
        elif not isinstance(own, Failed):
            known = [*INSTRUCTIONS, *STATEMENTS, *context.scope.visible()]
            context.spend(len(known))
            fix = suggest(call.name, known) if own is None else f"it is {describe(own)}"
            raise Mistake(f"there is no instruction or macro named `{call.name}`", fix)

    def _constant(self, node: syntax.Constant) -> Value:
        context = self.context
        if node.parameters is not None:
            return Closure(node, context.scope)
        if context.scope is context.top and node.name in context.defines:
            return overriding_value(context, node.name)
        return evaluate(context, node.value)

    def _when(self, node: syntax.When) -> None:
        """A chain of `else when` is one level of nesting, however long."""
        while not integer(self.context, node.condition, "the condition of `when`"):
            match node.otherwise:
                case (syntax.When() as following,):
                    node = following
                case otherwise:
                    self._run(otherwise)
                    return
        self._run(node.then)

    def _include(self, node: syntax.Include) -> None:
        sources = self.context.sources
        name = as_string(evaluate(self.context, node.path))
        if (path := sources.find(name, node.position)) is None:
            return
        try:
            text = read_text(path)
        except AssemblyError as error:
            raise Mistake(str(error)) from None
        parsed = sources.add(text, path)
        with self._framed("include", name, node.position):
            self.run_file(*parsed)

    def _assert(self, node: syntax.Assert) -> None:
        if not integer(self.context, node.condition, "the condition of `assert`"):
            parts = [evaluate(self.context, part) for part in node.message]
            text = "".join(str(p) if isinstance(p, int | str) else describe(p) for p in parts)
            raise Mistake(text or "this assertion fails", position=node.condition.position)

    def _goto(self, node: syntax.Goto) -> None:
        context = self.context
        target = machine.label_named(context, node.target)
        if node.condition is None:
            scalars.jump(context, target)
        else:
            with sapphire.marking_branch(context, node.condition):
                scalars.jump_if(context, node.condition, True, target)

    def _if(self, node: syntax.If) -> None:
        context = self.context
        otherwise, past = Label(), Label()
        scalars.jump_if(context, node.condition, False, otherwise)
        self._run_scoped(node.then)
        if node.otherwise:
            scalars.jump(context, past)
        context.place_label(otherwise)
        self._run_scoped(node.otherwise)
        context.place_label(past)

    def _while(self, node: syntax.While) -> None:
        context = self.context
        again, past = Label(), Label()
        scalars.jump_if(context, node.condition, False, past)
        context.place_label(again)
        self._run_scoped(node.body)
        scalars.jump_if(context, node.condition, True, again)
        context.place_label(past)

    def _loop(self, node: syntax.Loop) -> None:
        context, span = self.context, node.range
        counter = Indirect(scalars.register_named(context, node.counter))
        start, stop = scalars.scalar(context, span.start), scalars.scalar(context, span.stop)
        step = 1 if span.step is None else scalars.scalar(context, span.step)
        scalars.check_loop(counter.register, stop, step)
        again, past = Label(), Label()
        scalars.assign(context, counter.register, start)
        if not (isinstance(start, int) and isinstance(stop, int) and start < stop):
            scalars.compare(context, counter, stop)
            scalars.jump(context, past, scalars.condition_where(">="))
        context.place_label(again)
        self._run_scoped(node.body)
        scalars.assign(context, counter.register, Computed("+", counter, step))
        scalars.compare(context, counter, stop)
        scalars.jump(context, again, scalars.condition_where("<"))
        context.place_label(past)

    def _call(self, target: syntax.Name) -> None:
        context = self.context
        routine = context.scope.find(target.text)
        if not isinstance(routine, Closure):
            machine.emit(context, "call", target=machine.label_named(context, target))
            return
        if not isinstance(routine.node, syntax.Definition) or routine.kind != "routine":
            raise Mistake(f"{describe(routine)} cannot be called", "use it without `call`")
        key = (routine, (context.ring, context.chosen_root))
        is_new = key not in self._entries
        entry = self._entries.setdefault(key, Label(routine.node.name))
        machine.emit(context, "call", target=entry)
        if is_new:
            self._assemble_routine(routine.node, routine.scope, entry)
            self._ring_on_return[entry] = (context.ring, context.chosen_root)
        context.ring, context.chosen_root = self._ring_on_return.get(entry, key[1])

    def _assemble_routine(self, node: syntax.Definition, scope: Scope, entry: Label) -> None:
        context = self.context
        caller = (context.items, context.chain, context.movable, context.position)
        context.items, context.chain, context.movable, context.position = (
            [],
            (),
            False,
            node.position,
        )
        try:
            with (
                self._framed("routine", node.name, node.position),
                context.data.routine(),
                context.polys.routine(),
            ):
                context.place_label(entry)
                self._run_scoped(node.body, Scope(scope))
                last = context.items[-1]
                if not (isinstance(last, Operation) and last.name == "return"):
                    machine.emit(context, "return")
            context.routines += context.items
        finally:
            context.items, context.chain, context.movable, context.position = caller
