"""Draws one run as SVG: power over time, and below it what each unit and bank was doing."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray

from kyanite.analysis.profile.listing import Listing
from kyanite.analysis.profile.markup import element
from kyanite.isa.tables import BANKS
from kyanite.sim.energy import Charge, Estimate

_UNITS = ("control", "arithmetic", "stream", "keccak", "sampler", "host")
_MOST_BINS = 1600
_MOST_BARS = 2000  # in one track; beyond that it shows how busy each bin was
_TOP, _PLOT_HEIGHT, _GAP, _TRACK_HEIGHT, _AXIS_HEIGHT = 10, 200, 16, 22, 26
_MARGIN_WIDTH = 96


class _Bar(NamedTuple):
    start: int
    end: int
    style: str
    charge: Charge


def power_mw(estimate: Estimate) -> dict[str, NDArray[np.float64]]:
    """Each part's mean power in equal bins of time. An instruction spends its energy evenly."""
    bins = min(estimate.cycles, _MOST_BINS)
    bin_us = estimate.time_us / bins
    parts = {"background": np.full(bins, sum(estimate.background_nj.values()) / estimate.time_us)}
    for unit in _UNITS:
        if charges := [each for each in estimate.charges if each.unit == unit]:
            spans = [(each.start, each.end, each.energy_nj) for each in charges]
            parts[unit] = _binned(spans, estimate.cycles) / bin_us
    return parts


def chart(estimate: Estimate, listing: Listing) -> Markup:
    """The labels stand still while the drawing beside them scrolls."""
    parts, tracks = power_mw(estimate), _tracks(estimate)
    peak = float(np.sum(list(parts.values()), axis=0).max())
    step = _round_step(peak / 5)
    levels = [step * index for index in range(math.ceil(peak / step) + 1)]
    heights = {level: _TOP + _PLOT_HEIGHT * (1 - level / levels[-1]) for level in levels}
    first_track = _TOP + _PLOT_HEIGHT + _GAP
    tops = {name: first_track + index * _TRACK_HEIGHT for index, name in enumerate(tracks)}
    bottom = first_track + len(tracks) * _TRACK_HEIGHT

    labels = {f"{level:g} mW": y + 4 for level, y in heights.items()}
    labels |= {name: y + 14 for name, y in tops.items()} | {"cycle": bottom + 16}
    margin = (element("text", name, x=_MARGIN_WIDTH - 8, y=y) for name, y in labels.items())
    drawing = [
        *(element("line", x1=0, x2="100%", y1=y, y2=y) for y in heights.values()),
        *_time_axis(estimate.cycles, bottom),
        _stacked(parts, levels[-1]),
        *(_track(name, tracks[name], y, estimate.cycles, listing) for name, y in tops.items()),
    ]
    height = bottom + _AXIS_HEIGHT
    legend = [*parts, *{"stall" for name in tracks if name.endswith("stalls")}]
    return element(
        "figure",
        element("svg", *margin, width=_MARGIN_WIDTH, height=height, class_="labels"),
        element("div", element("svg", *drawing, height=height, id="drawing"), class_="wide"),
        element("figcaption", *(element("span", name, class_=name) for name in legend)),
    )


def _binned(spans: Sequence[tuple[int, int, float]], cycles: int) -> NDArray[np.float64]:
    """Spreads each amount evenly from its start to its end, and adds up each bin's share."""
    starts, ends, amounts = np.array([span for span in spans if span[1] > span[0]]).reshape(-1, 3).T
    rates = amounts / (ends - starts)
    times = np.concatenate([[0], starts, ends, [cycles]])
    order = np.argsort(times, kind="stable")
    times, rate = times[order], np.concatenate([[0], rates, -rates, [0]])[order].cumsum()
    so_far = np.concatenate([[0], (rate[:-1] * np.diff(times)).cumsum()])
    edges = np.linspace(0, cycles, min(cycles, _MOST_BINS) + 1)
    shares: NDArray[np.float64] = np.diff(np.interp(edges, times, so_far))
    return shares


def _round_step(least: float) -> float:
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least)


def _time_axis(cycles: int, bottom: int) -> Iterator[Markup]:
    """The fine ticks show only once the chart is zoomed."""
    step = max(1, int(_round_step(cycles / 10)))
    fine = step // 5 if step % 5 == 0 else step
    for cycle in range(0, cycles, fine):
        x = f"{cycle / cycles:.3%}"
        tick = element("line", x1=x, x2=x, y1=_TOP, y2=bottom + 18)
        label = element("text", f"{cycle:,}", x=x, y=bottom + 16, dx=3)
        yield element("g", tick, label, class_="fine" if cycle % step else "coarse")


def _stacked(parts: dict[str, NDArray[np.float64]], full_scale: float) -> Markup:
    tops = _PLOT_HEIGHT * (1 - np.cumsum(list(parts.values()), axis=0) / full_scale)
    areas = []
    for name, top in zip(parts, tops, strict=True):
        outline = "".join(f"V{y:.1f}h1" for y in top)
        areas.append(element("path", d=f"M0 {_PLOT_HEIGHT}{outline}V{_PLOT_HEIGHT}z", class_=name))
    return element(
        "svg",
        *reversed(areas),
        id="power",
        y=_TOP,
        height=_PLOT_HEIGHT,
        viewBox=f"0 0 {tops.shape[1]} {_PLOT_HEIGHT}",
        preserveAspectRatio="none",
    )


def _tracks(estimate: Estimate) -> dict[str, list[_Bar]]:
    bars: dict[str, list[_Bar]] = defaultdict(list)
    for charge in estimate.charges:
        if charge.end > charge.start:
            for name in (charge.unit, *(f"bank {bank}" for bank in charge.banks)):
                bars[name].append(_Bar(charge.start, charge.end, charge.unit, charge))
        if charge.stall:
            start = charge.start - charge.stall.cycles
            name = "bank stalls" if charge.stall.resource.startswith("bank") else "unit stalls"
            bars[name].append(_Bar(start, charge.start, "stall", charge))
    order = (*_UNITS, *(f"bank {bank}" for bank in range(BANKS)), "unit stalls", "bank stalls")
    return {name: bars[name] for name in order if name in bars}


def _track(name: str, bars: Sequence[_Bar], top: int, cycles: int, listing: Listing) -> Markup:
    def rectangle(start: float, end: float, *title: Markup, **look: object) -> Markup:
        x, width = f"{start / cycles:.4%}", f"{(end - start) / cycles:.4%}"
        return element("rect", *title, x=x, y=top, width=width, height=_TRACK_HEIGHT - 3, **look)

    shapes = []
    if len(bars) <= _MOST_BARS:
        for bar in bars:
            title = element("title", _describe(bar, listing))
            shape = rectangle(bar.start, bar.end, title, class_=f"bar {bar.style}")
            shapes.append(element("a", shape, href=f"#{listing.anchor(bar.charge.pc)}"))
    else:
        for style in dict.fromkeys(bar.style for bar in bars):
            spans = [
                (bar.start, bar.end, bar.end - bar.start) for bar in bars if bar.style == style
            ]
            busy = _binned(spans, cycles)
            size = cycles / len(busy)
            for index in np.flatnonzero(busy > size / 100):
                share = f"{busy[index] / size:.2f}"
                shapes.append(
                    rectangle(index * size, (index + 1) * size, class_=style, opacity=share)
                )
    return element("g", *shapes, data_track=name)


def _describe(bar: _Bar, listing: Listing) -> str:
    charge = bar.charge
    what = f"{charge.kind} at {listing.name(charge.pc)}"
    if bar.style == "stall" and (stall := charge.stall):
        holder = listing.name(stall.pc)
        return f"{what} waited {stall.cycles:,} cycles for {stall.resource}, held by {holder}"
    return f"{what}: cycles {charge.start:,} to {charge.end:,}, {charge.energy_nj:,.2f} nJ"
