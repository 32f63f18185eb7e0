import cards
from cards import Card, NameTag, Slot

from hoptick.devtools.testgen import write_test


async def dealt(sim):
    world = sim.load(game=cards.game)
    await sim.step(20)
    return world.find_all(Card), world.find_all(Slot)


async def test_a_card_tilts_as_it_is_dragged_and_stays_in_a_slot(sim):
    (card, *_), (*_, slot) = await dealt(sim)
    await sim.drag(card, slot)
    assert card.look.angle > 15
    await sim.step(20)
    assert (card.x, card.y, card.look.angle) == (slot.x, slot.y, 0)
    assert card.face_up


async def test_a_card_that_is_dropped_elsewhere_goes_back_to_the_hand(sim):
    (card, *_), _ = await dealt(sim)
    home = card.x, card.y
    await sim.drag(card, (60, 200))
    await sim.step(20)
    assert (card.x, card.y) == home


async def test_where_two_cards_overlap_a_click_turns_the_top_one(sim):
    hand, _ = await dealt(sim)
    await sim.click((520, 404))
    await sim.step(15)
    assert [card for card in hand if not card.face_up] == [hand[4]]


async def test_the_name_is_typed_and_a_blank_one_is_refused(sim):
    await dealt(sim)
    tag = sim.world.find(NameTag)
    for text in "Zoé\n", " \n":
        await sim.click(tag)
        sim.write(text)
        await sim.step()
        assert tag.name.value == tag.label.words == "Zoé"
    sim.assert_repeats()


async def test_f2_writes_a_test_that_gives_the_same_input(sim, tmp_path):
    (card, *_), (slot, *_) = await dealt(sim)
    await sim.drag(card, slot)
    await sim.click(sim.world.find(NameTag))
    sim.write("ni", composing=True)
    for _ in range(2):
        sim.scroll(-2)
        sim.write("\"'\\")
        await sim.step()
    sim.edit("backspace", "return")
    await sim.step(3)
    inputs, state = sim.run.recording.inputs, sim.world.state()
    list(write_test(sim.run, tmp_path))
    (path,) = tmp_path.glob("tests/*.py")
    names = {"__file__": str(path)}
    exec(path.read_text(encoding="utf-8"), names)
    names["find_game"] = lambda *_: cards.game
    await next(value for name, value in names.items() if name.startswith("test_"))(sim)
    assert (sim.run.recording.inputs, sim.world.state()) == (inputs, state)
