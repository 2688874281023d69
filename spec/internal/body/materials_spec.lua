local Bodies = require("spec.fixtures.bodies")
local Character = require("spec.fixtures.character")
local Expect = require("spec.fixtures.expect")
local Garbage = require("spec.fixtures.garbage")
local Materials = require("spec.fixtures.materials")
local Recordings = require("spec.fixtures.recordings")
local Save = require("characterController.internal.snapshot.save")
local Space = require("spec.fixtures.space")
local cc = require("characterController")

local vector, wait = Character.vector, Character.wait
local STONE, PATCH, BEYOND = { "stone", 5, -1.03 }, { "patch", -1.03, -6.01 }, { "stone", -6.01, -60 }

local function painted(surface, fields)
  local ground = Materials.strips({ STONE, PATCH, BEYOND }, fields)
  ground.surfaces = { patch = surface }
  return ground
end

--- Walks onto the patch, jumps there, lets go of the stick, and walks on.
local function steer(input, tick)
  input:setMove(0, (tick < 70 or tick > 100) and 1 or 0)
  input[tick >= 30 and tick < 45 and "press" or "release"](input, "jump")
end

local function play(hero, from, to)
  local path = {}
  for tick = from, to do
    steer(hero.input, tick)
    hero.sim:tick()
    path[#path + 1] = Space.copy(hero.position)
  end
  return path
end

local function furthestApart(a, b)
  local furthest = 0
  for i = 1, #a do
    furthest = math.max(furthest, (Space.copy(a[i]) - b[i]):length())
  end
  return furthest
end

for up, frame in pairs(Materials.FRAMES) do
  local belt = Materials.turned(frame, vector(2, 0, 1))
  local SURFACES = {
    traction = { traction = 0.05 },
    speedMultiplier = { speedMultiplier = 0.5 },
    accelerationMultiplier = { accelerationMultiplier = 0.1 },
    jumpMultiplier = { jumpMultiplier = 1.5 },
    bounce = { bounce = 6 },
    slideOnly = { slideOnly = true },
    conveyor = { conveyor = belt },
    inheritVelocity = { conveyor = belt, inheritVelocity = "none" },
  }

  describe(("a surface by material, with %s up,"):format(up), function()
    for key, surface in pairs(SURFACES) do
      it("has the " .. key .. " that a body of its own would", function()
        local apart = {
          Materials.strips({ STONE, BEYOND }),
          Materials.strips({ PATCH }, { id = "patch", surface = surface }),
        }
        local path = play(Materials.heroAmong({ painted(surface) }, frame), 1, 200)
        Expect.atMost("difference", furthestApart(path, play(Materials.heroAmong(apart, frame), 1, 200)), 1e-4)
        Expect.atLeast("effect", furthestApart(path, play(Materials.heroAmong({ painted() }, frame), 1, 200)), 0.1)
      end)

      it("gives its " .. key .. " exactly through a rollback, a prediction and a recording", function()
        local hero = Materials.heroAmong({ painted(surface) }, frame)
        local sim, snapshots = hero.sim, {}
        local recorder = cc.Recording.record(sim)
        local predicted = hero:predict(2, function(copy, tick)
          steer(copy.input, tick)
        end)
        for tick = 1, 120 do
          snapshots[tick] = tick % 8 == 0 and sim:snapshot() or nil
          play(hero, tick, tick)
        end
        assert.equal(0, furthestApart({ predicted.position }, { hero.position }))
        Recordings.replayExactly(recorder:stop(), sim)
        local hash = sim:hash()
        for tick, snapshot in pairs(snapshots) do
          sim:restore(snapshot)
          play(hero, tick, 120)
          assert.equal(hash, sim:hash())
        end
      end)
    end
  end)
end

describe("a surface by material", function()
  local ON_PATCH = { position = vector(0, 0, -3) }

  it("replaces the body's own, which the other triangles keep", function()
    local hero = Character.among({ painted({}, { surface = { speedMultiplier = 0.5 } }) })
    local speeds = {}
    hero.input:setMove(0, 1)
    for _ = 1, 60 do
      local material = hero.ground.material
      hero.sim:tick()
      speeds[material] = -hero.velocity.z
    end
    assert.same({ stone = 2, patch = 4 }, speeds)
  end)

  it("is the shape's, unless the body has its own for that material", function()
    local mesh = painted({ speedMultiplier = 0.5 })
    mesh.id = nil
    local shape = cc.Shape.new(mesh)
    for speed, surfaces in pairs({ [2] = {}, [1] = { patch = { speedMultiplier = 0.25 } } }) do
      local hero = Character.among({ { shape = shape, surfaces = surfaces } }, ON_PATCH)
      hero.input:setMove(0, 1)
      hero.sim:tick()
      assert.equal(speed, -hero.velocity.z)
    end
  end)

  it("decides whether a turning mesh turns its rider", function()
    for z, turn in pairs({ [0] = 30, [-3] = 0 }) do
      local disc = painted({ inheritRotation = "none" }, { motion = "kinematic" })
      local hero = Character.among({ disc }, { position = vector(0, 0, z) })
      hero.sim.world:setVelocity("ground", vector(0, 0, 0), vector(0, 30, 0))
      wait(hero, 1)
      assert.near(turn, hero.yaw, 1e-3)
    end
  end)

  it("decides what a wall kick takes from a moving mesh", function()
    for rule, speed in pairs({ horizontal = 3, none = 0 }) do
      local wall = Materials.strips({ { "oak", -0.35, -0.35, -9, 9 } }, { motion = "kinematic" })
      wall.surfaces = { oak = { inheritVelocity = rule } }
      local hero = Character.among({ wall }, { tuning = { wallKick = {} } })
      local heard = Materials.listen(hero, "jumped")
      hero.sim.world:setVelocity("ground", vector(3, 0, 0))
      hero.input:setMove(0, 1)
      wait(hero, 0.3)
      hero.input:press("jump")
      hero.sim:tick()
      assert.equal("wall", heard[1].kind)
      assert.equal(speed, hero.state.departure and hero.state.departure.velocity.x or 0)
    end
  end)

  it("decides whether a ledge can be mantled", function()
    local function mantles(surface, surfaces)
      local ledge = Materials.strips({ { "face", -0.5, -0.5, 0, 1 }, { "top", -0.5, -5, 1, 1.5 } })
      ledge.surface, ledge.surfaces = surface, surfaces
      local hero = Character.among({ Bodies.floor(), ledge }, { tuning = { mantle = {} } })
      local modes = Materials.listen(hero, "modeChanged")
      hero.input:press("traverse")
      wait(hero, 1)
      return modes[2] and modes[2].to
    end
    assert.is_nil(mantles(nil, { top = { slideOnly = true } }))
    assert.equal("grounded", mantles({ slideOnly = true }, { top = {} }))
  end)

  it("bounces one who is put down on it with jump pressed, and does not let it jump", function()
    local hero = Character.among({ painted({ bounce = 9 }) }, ON_PATCH)
    local heard = Materials.listen(hero, "jumped", "bounced")
    hero.input:press("jump")
    hero.sim:tick()
    assert.same({ 1, "bounced", "patch" }, { #heard, heard[1].name, heard[1].material })
  end)

  it("is named by explain", function()
    for text, surface in pairs({
      ["ground (patch) is slideOnly"] = { slideOnly = true },
      ["jumpMultiplier of ground (patch) is 0"] = { jumpMultiplier = 0 },
    }) do
      local hero = Character.among({ painted(surface) }, ON_PATCH)
      hero.input:press("jump")
      hero.sim:tick()
      assert.matches(text, (hero:explain()), 1, true)
    end
  end)

  it("follows a mesh that is replaced by one with other materials, also after a restore", function()
    local hero = Character.among({ painted() }, ON_PATCH)
    local sim, world = hero.sim, hero.sim.world
    wait(hero, 0.1)
    local snapshot = sim:snapshot()
    world:remove("ground")
    world:add(
      Materials.strips(
        { STONE, { "belt", PATCH[2], PATCH[3] } },
        { surfaces = { belt = { conveyor = vector(1, 0, 0) } } }
      )
    )
    for _ = 1, 2 do
      wait(hero, 2 / 60)
      assert.same({ "belt", 1 }, { hero.ground.material, hero.velocity.x })
      sim:restore(snapshot)
    end
  end)

  it("makes no more garbage than a body's, but for the name in the hit", function()
    local function garbage(ground)
      local hero = Character.among({ ground }, { position = vector(0, 0, -2) })
      hero.input:setMove(0, 1)
      wait(hero, 0.1)
      return Garbage.perTick(hero.sim)
    end
    local plain = painted(nil, { surface = { traction = 0.5 } })
    plain.materials, plain.surfaces = nil, nil
    Expect.atMost("bytes", garbage(painted({ traction = 0.5 })), garbage(plain) + #"patch")
  end)
end)

describe("the material under the feet", function()
  it("is in `landed`, in a predicted landing and in `stepped`", function()
    local stairs = Materials.strips({ STONE, { "riser", -1.03, -1.03, 0, 0.2 }, { "tread", -1.03, -9, 0.2, 0.2 } })
    local hero = Character.among({ stairs }, { position = vector(0, 1, 0) })
    local heard = Materials.listen(hero, "landed", "stepped")
    assert.equal("stone", hero:predict(1).landing.material)
    wait(hero, 1)
    hero.input:setMove(0, 1)
    wait(hero, 1)
    assert.same({ 2, "stone", "tread" }, { #heard, heard[1].material, heard[2].material })
  end)

  it("is gone on a box that follows a mesh", function()
    local hero = Character.among({ Materials.strips({ STONE }), Bodies.block("box", { -9, -1, -9 }, { 9, 0, -1.03 }) })
    hero.input:setMove(0, 1)
    wait(hero, 1)
    assert.same({ "box" }, { hero.ground.id, hero.ground.triangle, hero.ground.material })
  end)

  it("is gone when a box has taken the mesh's id, also after a restore", function()
    local hero = Character.among({ painted() })
    local sim, snapshot = hero.sim, hero.sim:snapshot()
    sim.world:remove("ground")
    sim.world:add(Bodies.floor(100, { id = "ground" }))
    for _ = 1, 2 do
      sim:tick()
      assert.same({ "ground" }, { hero.ground.id, hero.ground.triangle, hero.ground.material })
      sim:restore(snapshot)
    end
  end)

  describe("in a snapshot", function()
    local function restoredWith(triangle, material)
      local hero = Character.among({ painted() }, { id = "hero" })
      local data = Save.open(hero.sim:snapshot())
      local ground = data.characters.hero.state.ground
      ground.triangle, ground.material = triangle, material
      hero.sim:restore(Save.seal(data))
      return hero
    end

    it("is found by the next tick if it is missing or wrong", function()
      for _, wrong in ipairs({ {}, { -1.5, "" }, { 1e300, "a\0b" }, { 2, ("x"):rep(999) } }) do
        local hero = restoredWith(wrong[1], wrong[2])
        assert.matches("ground", tostring(hero.ground))
        hero.sim:tick()
        assert.equal("stone", hero.ground.material)
      end
    end)

    it("is refused if it is no string", function()
      Character.refuses(function()
        restoredWith(1, 7)
      end, "state.ground.material")
    end)
  end)
end)
