local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Random = require("spec.fuzz.random")
local Space = require("spec.fixtures.space")

local copy, vector = Space.copy, Space.vector
local DOWN = vector(0, -1, 0)

--- The walls of a closed room with its floor at y = 0. Those of no thickness are one mesh.
local function room(width, height, depth, thickness)
  local low, high, walls = { -width / 2, 0, -depth / 2 }, { width / 2, height, depth / 2 }, {}
  if thickness == 0 then
    return { Bodies.toMesh(Bodies.block("room", low, high)) }
  end
  for axis, names in ipairs({ { "west", "east" }, { "floor", "ceiling" }, { "north", "south" } }) do
    for side, id in ipairs(names) do
      local from = { low[1] - thickness, low[2] - thickness, low[3] - thickness }
      local to = { high[1] + thickness, high[2] + thickness, high[3] + thickness }
      from[axis] = side == 1 and from[axis] or high[axis]
      to[axis] = side == 1 and low[axis] or to[axis]
      walls[#walls + 1] = Bodies.block(id, from, to)
    end
  end
  return walls
end

local function overlap(hero)
  local filter = { ignore = { [hero.id] = true }, up = hero.tuning.up }
  local hit = hero.sim.world:overlapCapsule(hero.position, hero.radius, hero.height, filter)
  return hit and hit.distance or 0
end

describe("a change of up", function()
  for _, thickness in ipairs({ 0, 0.02, 4 }) do
    it(("turns a character over where it stands, on a floor %g m thick"):format(thickness), function()
      local hero = Character.among(room(9, 4, 9, thickness), { tuning = { gravity = 20 } })
      hero:setTuning({ up = DOWN })
      assert.near(0, (copy(hero.position) - vector(0, 1.8, 0)):length(), 1e-3)
      assert.is_false(hero.grounded)
      Character.wait(hero, 1)
      assert.near(4, hero.position.y, 1e-3)
      assert.is_true(hero.grounded)
    end)

    it(("keeps a restless character in any room with walls %g m thick"):format(thickness), function()
      for seed = 1, 20 do
        local random = Random.new(seed)
        local function anyWay()
          return vector(random:between(-1, 1), random:between(-1, 1), random:between(-1, 1)):unit()
        end
        local width, height, depth =
          random:pick({ 0.6, 0.7, 1.2, 5 }), random:pick({ 1.1, 2, 5 }), random:pick({ 1, 6 })
        local tuning = { gravity = random:pick({ 20, vector(0, -20, 0) }), flatBase = random:chance(0.3) }
        local options = { tuning = tuning, tickRate = random:pick(Character.RATES) }
        local hero = Character.among(room(width, height, depth, thickness), options)
        local up, pull = vector(0, 1, 0), anyWay()
        local function assertInside(point)
          local inside = math.abs(point.x) < width / 2 and math.abs(point.z) < depth / 2
          assert(inside and point.y > 0 and point.y < height, ("seed %d: %s is outside"):format(seed, copy(point)))
        end
        hero.input[(height < 1.8 or random:chance(0.3)) and "press" or "release"](hero.input, "crouch")
        Character.wait(hero, 0.5)
        for _ = 1, 150 do
          if random:chance(0.1) then
            up, pull = random:pick({ anyWay(), up * -1, vector(1, 0, 0), DOWN }), anyWay()
            hero.input:setMove(random:between(-1, 1), random:between(-1, 1))
          end
          up = (up + pull * 0.06):unit()
          hero:setTuning({ up = up })
          assert(overlap(hero) < 0.002, ("seed %d: %.3f m in a wall"):format(seed, overlap(hero)))
          for _ = 1, 2 do
            hero.sim:advance(hero.sim.dt / 2)
            assertInside(hero.sim:renderTransform(hero.id))
            assertInside(hero:eyePosition())
          end
        end
      end
    end)
  end

  it("leaves the feet where they are when nothing is in the way", function()
    local hero = Character.among(room(9, 9, 9, 1), { position = vector(1, 4, 2) })
    hero:setTuning({ up = vector(3, -2, 1) })
    assert.same(vector(1, 4, 2), copy(hero.position))
  end)

  it("leaves feet that were put on a surface for the new up", function()
    local hero = Character.among(room(9, 4, 9, 0.2))
    for up, feet in pairs({ [DOWN] = vector(0, 4, 0), [vector(1, 0, 0)] = vector(-4.5, 1, 0) }) do
      hero:setTuning({ up = vector(0, 1, 0) })
      hero:teleport(feet)
      hero:setTuning({ up = up })
      assert.same(feet, copy(hero.position))
    end
  end)

  it("shortens a capsule that has no room, which grows again once it has", function()
    local hero = Character.among(room(1.2, 4, 9, 0.1), { tuning = { gravity = 20 } })
    hero:setTuning({ up = vector(1, 0, 0) })
    assert.is_true(hero:eyePosition().x < 0.5)
    Character.wait(hero, 0.5)
    assert.same({ "west", false }, { hero.support, hero.crouching })
    assert.near(1.125, hero.height, 0.076)
    hero.sim.world:remove("east")
    hero.sim:tick()
    assert.equal(1.8, hero.height)
  end)

  it("enters no trigger on the far side of the floor", function()
    local bodies = room(9, 4, 9, 0.02)
    table.insert(bodies, Bodies.sensor("cellar", { -4, -2, -4 }, { 4, -0.1, 4 }))
    local hero, entered = Character.among(bodies, { tuning = { gravity = 20 } }), 0
    hero:on("entered", function()
      entered = entered + 1
    end)
    hero:before("movement", function()
      hero:setTuning({ up = DOWN })
    end)
    Character.wait(hero, 1)
    assert.same({ 0, "ceiling" }, { entered, hero.support })
  end)

  it("is the same after a rollback, and a prediction of it changes nothing", function()
    local hero = Character.among(room(9, 4, 9, 0.02), { tuning = { gravity = 20 } })
    local sim = hero.sim
    hero:setTuning({ up = vector(1, -1, 0) })
    local saved, hash = sim:snapshot(), sim:hash()
    hero:predict(0.2, function(ghost)
      ghost:setTuning({ up = DOWN })
    end)
    assert.equal(hash, sim:hash())
    sim:tick()
    hash = sim:hash()
    hero:setTuning({ up = DOWN })
    sim:restore(saved)
    sim:tick()
    assert.equal(hash, sim:hash())
  end)
end)
