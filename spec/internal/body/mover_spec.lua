local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Locomotion = require("characterController.movement.locomotion")
local Motion = require("characterController.movement.motion")

local vector = Character.vector

--- A character beside a wall, whose mode is this `update`.
local function moving(update)
  local hero = Character.among({ Bodies.floor(), Bodies.block("wall", { 0.35, 0, -50 }, { 1, 3, 50 }) })
  hero.sim:addMode({ name = "mine", update = update })
  hero:setMode("mine")
  hero.input:setMove(0.5, 0.5)
  return hero
end

describe("a move", function()
  local function withHits(move)
    return function(character, ...)
      move(character, ...)
      return Motion.hits(character)
    end
  end

  for name, case in pairs({
    ["Motion.move"] = { Motion.move, Motion.advance, 3, -3, booleans = 2 },
    ["Locomotion.walk"] = { withHits(Locomotion.walk), Locomotion.walk },
    ["Locomotion.fall"] = { withHits(Locomotion.fall), Locomotion.fall },
  }) do
    it(("by %s gives hits that later moves leave alone"):format(name), function()
      local kept = {}
      local hero = moving(function(character, dt)
        local ground, wall = case[1](character, dt, case[3], case[4])
        for _, hit in ipairs({ ground, wall }) do
          kept[hit] = hit:toTable()
        end
      end)
      hero.sim:resimulate(40)
      local counts = { floor = 0, wall = 0 }
      for hit, fields in pairs(kept) do
        assert.are.same(fields, hit:toTable())
        counts[hit.id] = counts[hit.id] + 1
      end
      assert.equal(40, counts.floor)
      assert.is_true(counts.wall > 20)
    end)

    it(("by %s is the same with its hits and without"):format(name), function()
      local results, hashes = {}, {}
      for i = 1, 2 do
        local hero = moving(function(character, dt)
          results[i] = select("#", case[i](character, dt, case[3], case[4]))
        end)
        hero.sim:resimulate(40)
        hashes[i] = hero.sim:hash()
      end
      assert.equal(hashes[1], hashes[2])
      assert.are.same({ 3, case.booleans or 0 }, results)
    end)
  end

  it("has no hits to give once another character has moved", function()
    local hero = moving(Locomotion.walk)
    local other = hero.sim:spawn({ position = vector(-5, 0, 0) })
    hero.sim:tick()
    assert.equal("floor", Motion.hits(other).id)
    Character.refuses(function()
      Motion.hits(hero)
    end, "ask for the hits right after its move")
  end)

  it("leaves floats in the state, also where nothing has changed", function()
    local hero = moving(function(character, dt)
      character.state.motion.x, character.state.motion.y = 0, -0.0
      Motion.advance(character, dt, 0, 0)
    end)
    hero.sim:tick()
    assert.are.same({ tostring(0.0), math.huge }, { tostring(hero.state.motion.x), 1 / hero.state.motion.y })
  end)

  it("follows a motion that a script has replaced with another table", function()
    local hero = moving(function(character, dt)
      character.state.motion = vector(0, 6, 0)
      Motion.advance(character, dt, 0, 0, 0)
    end)
    hero.sim:resimulate(10)
    assert.is_near(1, hero.position.y, 1e-3)
  end)

  it("in a prediction leaves the real character's wall alone", function()
    local hero = moving(Locomotion.walk)
    hero.sim:resimulate(20)
    local wall = hero.wall:toTable()
    hero:predict(1, function(copy, tick)
      copy.input:setMove(tick < 5 and -0.5 or 0.5, 0.5)
    end)
    assert.are.same(wall, hero.wall:toTable())
  end)
end)
