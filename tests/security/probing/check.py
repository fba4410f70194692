"""Every probe of a netlist, in every cycle of a schedule.

A glitch lets a probe see each flip-flop and input that has a path to its wire, whatever gates lie
between, and a transition lets it see them in two cycles running. Each wire leads to a flip-flop or
an output, which sees no less, so only those are probed.
"""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from .dependence import TooLargeError, View
from .netlist import Cone, Net, Netlist
from .values import Bit, Ports, Value, unrolled, value_of


@dataclass
class Report:
    views: int = 0  # distinct sets of values that a probe saw
    counted: int = 0  # those that were decided case by case
    leaks: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)

    def decide(self, what: str, view: View, permits: Callable[[set[Value]], bool]) -> None:
        self.views += 1
        if permits(view.shares):
            return
        try:
            if not permits(view.needed_shares()):
                self.leaks.append(what)
            self.counted += 1
        except TooLargeError:
            self.undecided.append(what)


def check(netlist: Netlist, schedules: dict[str, Iterable[Ports]], renews: bool) -> Report:
    """No probe may need both shares of a secret, and no domain's result any share at all.

    With `renews`, one domain's results must also be uniform, all of them together.
    """
    report, probes = Report(), dict(_probes(netlist))
    for name, schedule in schedules.items():
        states, decided = list(unrolled(netlist, schedule)), set()
        for cycle, pair in enumerate(pairwise(states), 1):
            for leaves, wire in probes.items():
                seen = _values(state[net] for state in pair for net in leaves)
                if seen and seen not in decided:
                    decided.add(seen)
                    report.decide(f"{name}: {wire}, in cycle {cycle}", View(seen), _one_of_each)
        for domain, cones in enumerate(by_domain(netlist)):
            view = View(_results(cones, states))
            report.decide(
                f"{name}: the results in domain {domain}", view, lambda shares: not shares
            )
            if renews and not view.is_uniform:
                report.undecided.append(f"{name}: whether domain {domain}'s results are uniform")
    return report


def by_domain(netlist: Netlist) -> tuple[list[Cone], list[Cone]]:
    (cones,) = netlist.outputs.values()
    return cones[: len(cones) // 2], cones[len(cones) // 2 :]


def _probes(netlist: Netlist) -> Iterator[tuple[frozenset[Net], str]]:
    for flop in netlist.flops:
        yield frozenset(flop.next.leaves), flop.next.name
        yield frozenset([flop.net]), flop.name
    # The logic that follows may join any of a domain's outputs, as theta does.
    for domain, cones in enumerate(by_domain(netlist)):
        leaves = frozenset(net for cone in cones for net in cone.leaves)
        yield leaves, f"the outputs of domain {domain}"


def _results(cones: list[Cone], states: list[dict[Net, Bit]]) -> frozenset[Value]:
    """Each result once, for however many cycles it is held."""
    results = {
        (cone, *(state[net] for net in cone.leaves)): value_of(cone, state, cycle + 1)
        for cycle, state in enumerate(states)
        for cone in cones
    }
    return _values(results.values())


def _values(bits: Iterable[Bit]) -> frozenset[Value]:
    return frozenset(bit for bit in bits if isinstance(bit, Value))


def _one_of_each(shares: Collection[Value]) -> bool:
    domains = {(share.secret, share.domain) for share in shares}
    return len(domains) == len({share.secret for share in shares})
