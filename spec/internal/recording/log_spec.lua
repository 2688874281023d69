local Bodies = require("spec.fixtures.bodies")
local Data = require("characterController.internal.base.data")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Native = require("characterController.native")
local Recordings = require("spec.fixtures.recordings")
local cc = require("characterController")

local at = Recordings.at

local UP = at(0, 1, 0)

--- Steers, looks and presses on every tick, in a pattern of 40.
local function steer(hero, tick)
  local input, phase = hero.input, tick % 40
  if phase < 20 then
    input:setMove(phase / 20, -0.5)
  else
    input:setWorldMove(0.5, phase / 40)
  end
  input:setLook(9 * phase, phase)
  input[phase < 5 and "press" or "release"](input, "jump")
end

--- The steering makes a little garbage itself, which differs from tick to tick. So two runs are compared.
local function garbageUnder(start)
  local sim, hero = Recordings.flat()
  sim.world:add(Bodies.box("lift", at(1, 1, 1), at(30, 9, 30), { motion = "kinematic" }))
  start(sim)
  return Garbage.perCall(function()
    steer(hero, sim.ticks)
    sim.world:setVelocity("lift", UP)
    sim:tick()
  end, 240, 120)
end

describe("a steady tick makes no more garbage", function()
  local function nothing() end

  it("under a history, through its snapshots", function()
    local function start(sim)
      cc.Recording.history(sim, { seconds = 1 })
    end
    Expect.atMost("bytes", garbageUnder(start), garbageUnder(nothing))
  end)

  it("under a recorder", function()
    Expect.atMost("bytes", garbageUnder(cc.Recording.record), garbageUnder(nothing))
  end)
end)

describe("a history that has used its takes again", function()
  local CHANGES = {
    ["nothing"] = function() end,
    ["a new tuning"] = function(_, hero)
      hero:setTuning({ walkSpeed = 2 })
    end,
    ["a new gravity"] = function(sim)
      sim.world:setGravity(at(0, -3, 0))
    end,
    ["a new body"] = function(sim, hero)
      sim.world:add(Bodies.box("deck", at(90, 0.2, 90), at(hero.position.x, 0, hero.position.z)))
    end,
    ["a new character"] = function(sim)
      sim:spawn({ position = at(9, 0, 9) }).input:setMove(1, 0)
    end,
    ["a despawn"] = function(sim)
      sim:despawn("other")
    end,
    ["a load"] = function(sim, hero)
      hero:loadState(sim:get("other"):saveState())
      sim:get("other"):teleport(at(-20, 0, 0))
    end,
  }

  for what, change in pairs(CHANGES) do
    it("replays exactly at any time after " .. what, function()
      local sim, hero = Recordings.flat({ tickRate = 20 })
      sim:spawn({ id = "other", position = at(-9, 0, 0) }).input:press("crouch")
      local history = cc.Recording.history(sim, { seconds = 0.5 })
      Recordings.run(sim, 85, function(tick)
        if tick == 45 then
          change(sim, hero)
        end
        if tick > 45 and tick % 12 == 0 then
          Recordings.replayExactly(history:getRecording(), sim)
        end
        steer(hero, 3 * tick)
      end)
      assert.same(Data.sortedKeys(sim.byId), history:getRecording().startCharacters)
    end)
  end

  it("leaves a recording that it gave before as it was", function()
    local sim, hero = Recordings.flat({ tickRate = 20 })
    local history = cc.Recording.history(sim, { seconds = 0.5 })
    local function run(ticks)
      Recordings.run(sim, ticks, function()
        steer(hero, sim.ticks)
      end)
    end
    run(35)
    local recording = history:getRecording()
    local bytes = recording:encode()
    run(40)
    assert.equal(bytes, recording:encode())
  end)
end)

describe("a blob", function()
  it("holds what `encode` gives, and is encoded as that string", function()
    local blob, value = Native.newBlob(), { 1, 2.0, name = "x" }
    local bytes = Data.encode(value, "value", true)
    assert.same(
      { "", #bytes, bytes },
      { Native.bytesOf(blob), Native.encodeInto(blob, value, "value"), Native.bytesOf(blob) }
    )
    assert.equal(Data.encode({ bytes }), Data.encode({ blob }))
  end)

  it("stays as it was when a value is refused", function()
    local blob = Native.newBlob()
    Native.encodeInto(blob, true, "value")
    assert.same({ nil, "value[1]: expected plain data, got function" }, { Native.encodeInto(blob, { print }, "value") })
    assert.equal(Data.encode(true), Native.bytesOf(blob))
  end)

  it("keeps its rows as it grows, and drops those past the count that it is given", function()
    local blob, rows = Native.newBlob(), 0
    for i = 1, 300 do
      rows = Native.putRow(blob, rows, i, 0.5, nil, -i)
    end
    assert.same({ 1, 0.5, 0, -1 }, { Native.getRow(blob, 1) })
    assert.same({ 300, 0.5, 0, -300 }, { Native.getRow(blob, rows) })
    assert.equal(3, Native.putRow(blob, 2, 7))
    assert.matches("row: expected one that the blob has", select(2, pcall(Native.getRow, blob, 4)))
    assert.matches("rows: expected no more than the blob has", select(2, pcall(Native.putRow, blob, 4, 1)))
  end)
end)
