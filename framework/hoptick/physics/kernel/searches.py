"""Searching a navigation mesh outward from a goal, and pulling the way that is found taut."""

from __future__ import annotations

import math
from heapq import heappop, heappush
from typing import Final

from hoptick.physics.blocks import Point
from hoptick.physics.kernel.boxes import INF
from hoptick.physics.kernel.navmesh import SLACK, STAIR, Mesh, Portal, Region

_SHORTFALL_COST: Final = 8.0
"""A path may be this many px longer in order to end one px nearer to its goal."""
_STEPS_PER_FLOOD: Final = 4


def length(dx: float, dy: float) -> float:
    return math.sqrt(dx * dx + dy * dy)


class Node:
    """A region that a search has got to: where it came in, from where, and how far that was."""

    def __init__(self, region: Region, x: float, y: float, cost: float) -> None:
        self.region = region
        self.x = x
        self.y = y
        self.cost = cost
        self.parent: Node | None = None
        self.portal: Portal | None = None
        self.is_done = False


class Search:
    """A search that starts at a goal, and goes on only as far as each `path_from` needs.

    With an `aim` it is A*, for one start. Without, it is Dijkstra's, and serves any number. If the
    centre cannot be at the goal, a path ends as near as it can, at most `reach` away on each axis.
    """

    def __init__(self, mesh: Mesh, goal: Point, reach: Point, aim: Point | None) -> None:
        self.mesh = mesh
        self.x, self.y = goal
        self.is_aimed = aim is not None
        self.aim_x, self.aim_y = goal if aim is None else aim
        self.nodes: dict[Region, Node] = {}
        self.queue: list[tuple[float, int, Node]] = []
        self.pushes = 0
        self.ends = _regions_near(mesh, self.x, self.y, reach[0], reach[1])
        for region in self.ends:
            x, y = region.nearest_x(self.x), region.nearest_y(self.y)
            self._push(Node(region, x, y, _SHORTFALL_COST * length(x - self.x, y - self.y)))

    def path_from(self, x: float, y: float) -> list[Point] | None:
        """Return the corners of a path after (x, y) and then its end, or None if there is none."""
        mesh = self.mesh
        start: Region | None = None
        least = INF  # A box that is a little way into something first takes the shortest way out.
        for each in _regions_near(mesh, x, y, mesh.half_width + STAIR, mesh.half_height + STAIR):
            distance = length(each.nearest_x(x) - x, each.nearest_y(y) - y)
            if distance < least:
                start, least = each, distance
        node = None if start is None else self._reach(start)
        if node is None:
            return None
        corners = _funnel(node, node.region.nearest_x(x), node.region.nearest_y(y))
        points = _shortened(mesh, corners)
        return [(_tidy(a), _tidy(b)) for a, b in (points if least > 0.0 else points[1:])]

    def _reach(self, start: Region) -> Node | None:
        """Search until `start` is done. A slower flood from it ends the search if it is shut in."""
        node = self.nodes.get(start)
        if node is not None and node.is_done:
            return node
        if all(end.island != start.island for end in self.ends):
            return None
        flooded: dict[Region, None] = {start: None}
        edge = [start]
        has_met = False
        steps = 0
        while self.queue:
            node = heappop(self.queue)[2]
            if self.nodes[node.region] is node:
                self._expand(node)
                if node.region is start:
                    return node
            steps += 1
            if not has_met and steps % _STEPS_PER_FLOOD == 0:
                place = steps // _STEPS_PER_FLOOD - 1
                if place == len(edge):
                    self._mark_island(edge)
                    return None
                has_met = edge[place] in self.nodes
                for portal in self.mesh.portals(edge[place]):
                    if portal.to not in flooded:
                        flooded[portal.to] = None
                        edge.append(portal.to)
        self._mark_island(list(self.nodes))
        return None

    def _mark_island(self, regions: list[Region]) -> None:
        self.mesh.islands += 1
        for region in regions:
            region.island = self.mesh.islands

    def _expand(self, node: Node) -> None:
        node.is_done = True
        for portal in self.mesh.portals(node.region):
            known = self.nodes.get(portal.to)
            if known is not None and known.is_done:
                continue
            x, y = node.x, node.y
            if self.is_aimed:  # Cross where the way on to the aim is shortest.
                if portal.left == portal.right:
                    before, after = abs(portal.left - x), abs(self.aim_x - portal.left)
                    y += (self.aim_y - y) * before / (before + after + SLACK)
                else:
                    before, after = abs(portal.top - y), abs(self.aim_y - portal.top)
                    x += (self.aim_x - x) * before / (before + after + SLACK)
            x, y = portal.nearest_x(x), portal.nearest_y(y)
            cost = node.cost + length(x - node.x, y - node.y)
            if known is None or self._is_better(x, y, cost, known):
                child = Node(portal.to, x, y, cost)
                child.parent, child.portal = node, portal
                self._push(child)

    def _is_better(self, x: float, y: float, cost: float, known: Node) -> bool:
        return cost + self._estimate(x, y) < known.cost + self._estimate(known.x, known.y)

    def _estimate(self, x: float, y: float) -> float:
        return length(self.aim_x - x, self.aim_y - y) if self.is_aimed else 0.0

    def _push(self, node: Node) -> None:
        self.nodes[node.region] = node
        self.pushes += 1  # This settles ties, the same way in every run.
        heappush(self.queue, (node.cost + self._estimate(node.x, node.y), -self.pushes, node))


def _regions_near(mesh: Mesh, x: float, y: float, reach_x: float, reach_y: float) -> list[Region]:
    """Return the regions that hold a point, or else those within reach of it."""
    return mesh.regions_in(x, y, x, y) or mesh.regions_in(
        x - reach_x, y - reach_y, x + reach_x, y + reach_y
    )


def _tidy(value: float) -> float:
    """Take the mesh's slack out of a coordinate, so that a round number is given as one."""
    rounded = math.floor(value * 1024.0 + 0.5) / 1024.0
    return rounded if abs(rounded - value) <= SLACK else value


def _turn(origin: Point, a: Point, b: Point) -> float:
    """It is positive if `b` is to the right of the line from `origin` through `a`."""
    return (a[0] - origin[0]) * (b[1] - origin[1]) - (a[1] - origin[1]) * (b[0] - origin[0])


def _funnel(node: Node, x: float, y: float) -> list[Point]:
    """Return the shortest line from (x, y) through the portals that lead from `node` to its end."""
    lefts: list[Point] = []
    rights: list[Point] = []
    while True:
        parent, portal = node.parent, node.portal
        if parent is None or portal is None:
            break
        first, second = (portal.left, portal.top), (portal.right, portal.bottom)
        if portal.left == portal.right:
            first_is_left = parent.region.left == portal.left
        else:
            first_is_left = parent.region.bottom == portal.top
        lefts.append(first if first_is_left else second)
        rights.append(second if first_is_left else first)
        node = parent
    end = node.x, node.y
    lefts.append(end)
    rights.append(end)

    apex = left = right = (x, y)
    points = [apex]
    index = left_index = right_index = 0
    while index < len(lefts):
        corner = -1
        if _turn(apex, right, rights[index]) <= 0.0:
            if _turn(apex, left, rights[index]) >= 0.0:
                right, right_index = rights[index], index
            else:
                apex, corner = left, left_index
        if corner < 0 and _turn(apex, left, lefts[index]) >= 0.0:
            if _turn(apex, right, lefts[index]) <= 0.0:
                left, left_index = lefts[index], index
            else:
                apex, corner = right, right_index
        if corner >= 0:
            points.append(apex)
            left = right = apex
            index = left_index = right_index = corner
        index += 1
    points.append(end)
    return points


def _shortened(mesh: Mesh, points: list[Point]) -> list[Point]:
    """Leave out each corner that can be cut, such as one that only the chunks' edges made."""
    kept = [points[0]]
    for index in range(1, len(points) - 1):
        last, following = kept[-1], points[index + 1]
        if not mesh.is_clear(last[0], last[1], following[0], following[1]):
            kept.append(points[index])
    kept.append(points[-1])
    return kept
