local Format = require("characterController.internal.recording.format")
local Recordings = require("spec.fixtures.recordings")
local cc = require("characterController")

local MIB = 1024 * 1024
local MOST_BYTES, MOST_ENTRIES = Format.MOST_BYTES, Format.MOST_ENTRIES

describe("at the most that a file holds,", function()
  local sim, hero, warnings
  before_each(function()
    sim, hero = Recordings.flat()
    warnings = {}
    sim:on("warning", function(event)
      warnings[#warnings + 1] = event.message
    end)
    hero.input:setMove(0, 1)
  end)
  after_each(function()
    Format.MOST_BYTES, Format.MOST_ENTRIES = MOST_BYTES, MOST_ENTRIES
  end)

  local function restore()
    sim:restore(sim:snapshot())
  end

  local function assertSavesAndReplays(recording)
    local result = assert(cc.Recording.decode(assert(recording:encode()))):replay()
    assert.same({ recording.ticks }, { result.ticks, result.difference })
  end

  it("a recorder stops with a warning, and what it has can be saved", function()
    hero:modeData("ai").notes = ("x"):rep(3 * MIB)
    local recorder = cc.Recording.record(sim)
    Recordings.run(sim, 25, restore)
    -- The start and each tick hold a snapshot, and 21 of them fit in 64 MiB.
    assert.same({ false, 20, 25 }, { recorder.active, recorder.ticks, sim.ticks })
    assert.same({ "a recorder has stopped after 20 ticks, as a file holds no more" }, warnings)
    assertSavesAndReplays(recorder:stop())
  end)

  it("a recorder stops at a whole tick when the entries run out", function()
    Format.MOST_ENTRIES = 12
    local recorder = cc.Recording.record(sim)
    Recordings.run(sim, 8)
    -- A tick and its position are two entries, and the first tick also has the mode.
    assert.same({ false, 5, 1 }, { recorder.active, recorder.ticks, #warnings })
    assertSavesAndReplays(recorder:stop())
  end)

  for _, limit in ipairs({ 6000, 9000, 20000 }) do
    it(("a recorder and a history can be saved after every tick, were the limit %d bytes"):format(limit), function()
      Format.MOST_BYTES = limit
      local recorder, history = cc.Recording.record(sim), cc.Recording.history(sim)
      for tick = 1, 120 do
        hero.input:setLook(tick / 3, tick / 7)
        hero:setTuning({ walkSpeed = 3 + tick / 100 })
        if tick % 10 == 0 then
          restore()
        end
        sim:tick()
        assert.is_string(assert(recorder:getRecording():encode()))
        assert.is_string(assert(history:getRecording():encode()))
      end
      assert.same({ false, true, 1 }, { recorder.active, history.active, #warnings })
      assertSavesAndReplays(recorder:stop())
      assertSavesAndReplays(history:stop())
    end)
  end

  it("a history forgets sooner, and keeps the newest ticks", function()
    Format.MOST_ENTRIES = 150
    local history = cc.Recording.history(sim, { seconds = 10 })
    Recordings.run(sim, 200)
    assert.same({ true, 50, {} }, { history.active, history.ticks, warnings })
    assert.same(hero.state.position, history:rerun().paths.hero.new[50])
  end)
end)
