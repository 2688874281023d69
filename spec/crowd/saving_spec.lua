local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Crowds = require("spec.fixtures.crowds")
local Expect = require("spec.fixtures.expect")
local cc = require("characterController")

local DT, vector = 1 / 60, Character.vector

-- Format 1, which every later release must load: one character who rides "deck", and one who falls beside it.
local SAMPLE = [[
636343726f7764010200000011000000000000f03f000000000000f03f000000000000004000000000000000000000000000000000000000
0000000000000000000000000000000000000000000000000000000000085c4f426717b5a50000000000000000000000000000e03f000000
0000000000000000000000000000000000000000000000000000000000000000000000f03f00000000000000000000000000000000000000
0000000000000000000000000000000000000000000000000000000000000000000000000000000020400000000000c00e40000000000000
0000000000000000000000000000000004c0000000000000000000000000000000000000000000001c400000000000000000c5ecb87e1318
892d
]]

local function fromHex(text)
  return (text:gsub("%s", ""):gsub("..", function(pair)
    return string.char(tonumber(pair, 16))
  end))
end

local function level()
  return {
    Bodies.floor(100, { surface = { conveyor = vector(0, 0, 1) } }),
    Bodies.box("deck", vector(6, 1, 6), vector(0, 0.5, 0), { motion = "kinematic" }),
    Bodies.box("ram", vector(0.1, 3, 9), vector(30, 1.5, 0), { motion = "kinematic" }),
  }
end

--- Characters on a turning deck and a belt, in the way of a fast wall.
local function newGame(count)
  local crowd, world = Crowds.among(level(), {}, { id = "horde" })
  world:setVelocity("deck", vector(1, 0.2, 0), vector(0, 50, 0))
  world:setVelocity("ram", vector(-30, 0, 0))
  for i = 1, count do
    crowd:setMoveInput(crowd:add(i % 6 * 1.5 - 2, 1, i % 5 - 2), i % 3 - 1, 0, 0)
  end
  local sim = cc.Simulation.new({ world = world })
  return { crowd = crowd, world = world, sim = sim, hero = sim:spawn({ id = "hero", position = vector(0.3, 1, 0.5) }) }
end

local function play(game, ticks)
  for _ = 1, ticks do
    game.crowd:jump(game.sim.ticks % #game.crowd + 1, 4)
    game.crowd:step(DT)
    game.sim:tick()
  end
  return game.sim:hash() .. game.crowd:save()
end

describe("a saved crowd", function()
  after_each(Crowds.closeAll)

  it("has the count, the vectors and the flags, and gives the same bytes again", function()
    local game, other = newGame(20), Crowds.among({}, { { 1, 2, 3 } })
    play(game, 30)
    other:load(game.crowd:save())
    for _, getter in ipairs({ "getPositions", "getVelocities", "getMoveInputs", "getGrounded" }) do
      assert.same(game.crowd[getter](game.crowd), other[getter](other))
    end
    assert.is_true(other:save() == game.crowd:save())
    other:load(Crowds.among({}, {}):save())
    assert.equal(0, #other)
  end)

  for _, loadsFirst in ipairs({ true, false }) do
    it(("replays exactly when it is loaded %s a restore"):format(loadsFirst and "before" or "after"), function()
      for _, start in ipairs({ 1, 25, 52 }) do
        local game = newGame(20)
        play(game, start)
        local snapshot, bytes = game.sim:snapshot(), game.crowd:save()
        local outcome = play(game, 30)
        game.world:setTransform("deck", vector(9, 9, 9))
        game.world:setEnabled("deck", false)
        for _, target in ipairs({ game, newGame(3) }) do
          if loadsFirst then
            target.crowd:load(bytes)
          end
          target.sim:restore(snapshot)
          if not loadsFirst then
            target.crowd:load(bytes)
          end
          assert.is_true(play(target, 30) == outcome)
        end
      end
    end)
  end

  for _, when in ipairs({ "before", "after" }) do
    it(("replays a teleport of the deck just %s it was made"):format(when), function()
      local game = newGame(20)
      local function teleport(now)
        if now == when then
          game.world:setTransform("deck", vector(2, 0.5, 1))
        end
      end
      play(game, 10)
      teleport("before")
      local snapshot, bytes = game.sim:snapshot(), game.crowd:save()
      teleport("after")
      local outcome = play(game, 10)
      game.crowd:load(bytes)
      game.sim:restore(snapshot)
      teleport("after")
      assert.is_true(play(game, 10) == outcome)
    end)
  end

  it("is read and written as the stored sample has it", function()
    local crowd, world = Crowds.among({ level()[2] }, {})
    crowd:load(fromHex(SAMPLE))
    assert.is_true(crowd:save() == fromHex(SAMPLE))
    assert.same({ 1, 1, 2, 8, 3.84375, 0 }, crowd:getPositions())
    assert.same({ 0, 0, 0, 0, -2.5, 0 }, crowd:getVelocities())
    assert.same({ 0, 0, 0, 0, 7, 0 }, crowd:getMoveInputs())
    world:setVelocity("deck", vector(0, 0, 6))
    Crowds.run(crowd, world, 10)
    Expect.vector(Crowds.feet(crowd, 1), vector(1, 1, 3))
  end)

  it("is refused when it is cut, damaged or foreign, and changes nothing", function()
    local game = newGame(2)
    play(game, 10)
    local crowd, sample = game.crowd, fromHex(SAMPLE)
    local before = crowd:save()
    local function refused(bytes, message)
      Character.refusesAtCall(function()
        crowd:load(bytes)
      end, message)
      assert.is_true(crowd:save() == before)
    end
    for length = 0, #sample - 1 do
      refused(sample:sub(1, length), "truncated")
      local byte = string.char((sample:byte(length + 1) + 1 + length * 7 % 255) % 256)
      refused(sample:sub(1, length) .. byte .. sample:sub(length + 2), "bytes: ")
    end
    refused(sample .. "\0", "checksum")
    refused(game.sim:snapshot(), "expected a saved crowd")
    refused(sample:sub(1, 7) .. "\2" .. sample:sub(9), "has format 2")
    refused(7, "bytes: expected a string")
  end)
end)
