"""Sound handles, which count game time and need no audio device."""

import struct
import wave

import pytest

from hoptick import Entity, Game, GameError, Level, ticks, tween


@pytest.fixture
def world(sim, tmp_path):
    for name in "half.wav", "misnamed.ogg":
        with wave.open(str(tmp_path / name), "wb") as file:
            file.setparams((1, 2, 8000, 0, "NONE", ""))
            file.writeframes(bytes(8000))
    (tmp_path / "tune.mid").write_bytes(b"MThd" + bytes(30))
    return sim.load(game=Game(Level(), assets=tmp_path))


@pytest.mark.parametrize(
    ("name", "pitch", "length"), [("half.wav", 1, 30), ("misnamed.ogg", 2, 15)]
)
async def test_awaiting_a_sound_takes_its_length(sim, world, name, pitch, length):
    await sim.until(world.play_sound(name, pitch=pitch))
    assert world.tick == length


async def test_a_loop_ends_with_its_entity_and_any_other_sound_plays_out(sim, world):
    bell = world.spawn(Entity)
    loop = bell.play_sound("half.wav", loop=True)
    await sim.step(100)
    assert loop.playing
    bell.end()
    assert not loop.playing and bell.play_sound("half.wav").playing


async def test_a_block_stops_its_sound_but_lets_a_fade_finish(sim, world):
    with world.play_sound("half.wav", loop=True) as cut:
        pass
    with world.play_sound("half.wav", loop=True) as faded:
        faded.stop(fade=ticks(10))
    assert not cut.playing
    await sim.until(faded)
    assert world.tick == 10


async def test_the_volume_fades_and_can_be_tweened(sim, world):
    hum = world.play_sound("half.wav", loop=True)
    await sim.until(hum.fade_to(0.5, 1))
    assert (world.tick, hum.volume) == (60, 0.5)
    world.start(tween(hum, 1, volume=0))
    await sim.step(30)
    assert hum.volume == 0.25


async def test_a_compressed_wav_is_never_taken_to_have_no_length(world, tmp_path):
    form = struct.pack("<HHIIHHHH", 17, 1, 11025, 5588, 256, 4, 2, 505)
    body = b"WAVEfmt \x14\0\0\0" + form + b"data" + struct.pack("<I", 10240) + bytes(10240)
    (tmp_path / "ima.wav").write_bytes(b"RIFF" + struct.pack("<I", len(body)) + body)
    with pytest.raises(GameError, match="uncompressed"):
        bool(world.play_sound("ima.wav").playing)


async def test_mistakes_are_named(world):
    with pytest.raises(GameError, match=r"tune\.mid: cannot tell how long"):
        bool(world.play_sound("tune.mid").playing)
    with pytest.raises(GameError, match="volume must be"):
        world.play_sound("half.wav").fade_to(-1, 1)
    with pytest.raises(GameError, match="duration"):
        world.scene.music_fade = -1
