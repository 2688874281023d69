local Files = require("spec.fixtures.level_files")
local Scenes = require("spec.fixtures.scene_files")
local cc = require("characterController")

if not Files.readerIsBuilt then
  pending("level files: the readers are not built")
  return
end

local CUBE = Scenes.cube("wood")

local function vec(x, y, z)
  return { x = x, y = y, z = z }
end

local function changes(given)
  return { added = given.added or {}, changed = given.changed or {}, removed = given.removed or {} }
end

describe("level.reload", function()
  local world, nodes, level, floor, lift, coin, spawn
  before_each(function()
    world = cc.World.new()
    floor = { name = "floor", mesh = CUBE, scale = { 20, 1, 20 }, translation = { 0, -0.5, 0 } }
    lift = { name = "lift", mesh = CUBE, translation = { 5, 0.5, 0 }, extras = { motion = "kinematic" } }
    coin = { name = "coin", mesh = Scenes.wedge("gold"), translation = { -5, 1, 0 }, extras = { sensor = 1 } }
    spawn = { name = "spawn" }
    nodes = { floor, lift, coin, spawn }
    level = Scenes.add(world, nodes)
  end)
  after_each(function()
    world:close()
  end)

  local function reload()
    return level.reload(Scenes.glb(nodes))
  end

  it("swaps only what changed, and the ids and markers follow", function()
    coin.translation, spawn.translation = { -6, 1, 0 }, { 1, 0, 0 }
    nodes = { { name = "rock", mesh = Scenes.cube("stone") }, spawn, coin, floor }
    assert.same(changes({ added = { "rock" }, changed = { "coin" }, removed = { "lift" } }), reload())
    assert.same({ "coin", "floor", "rock" }, level.ids)
    assert.same(level.ids, world:getIds())
    assert.same(vec(-6, 1, 0), (world:getTransform("coin")))
    assert.same(vec(1, 0, 0), level.markers.spawn.position)
    level:remove()
    assert.same({}, world:getIds())
  end)

  for name, edit in pairs({
    ["a vertex"] = function()
      coin.mesh.vertices[1] = -1
    end,
    ["a material"] = function()
      coin.mesh.material = "silver"
    end,
    ["the game's data"] = function()
      coin.extras.worth = 2
    end,
    ["the scale"] = function()
      coin.scale = { 1, 1, -1 }
    end,
  }) do
    it("sees a change of " .. name, function()
      edit()
      assert.same(changes({ changed = { "coin" } }), reload())
      assert.same(changes({}), reload())
    end)
  end

  it("leaves an untouched lift its place, its rider and what the game set", function()
    local sim = cc.Simulation.new({ world = world })
    local hero = sim:spawn({ position = vec(5, 1, 0) })
    world:setVelocity("lift", vec(0, 1, 0))
    world:setSurface("lift", { traction = 3 })
    for tick = 1, 60 do
      floor.scale[1] = 20 + tick
      assert.same(changes({ changed = { "floor" } }), reload())
      sim:tick()
    end
    assert.near(1.5, world:getTransform("lift").y, 1e-6)
    assert.near(2, hero.position.y, 0.02)
    assert.same({ traction = 3 }, world:getSurface("lift"))
  end)

  it("goes on sharing a shape between old and new bodies", function()
    floor.scale[1] = 30
    reload()
    assert.equal(world:getDefinition("lift").shape, world:getDefinition("floor").shape)
  end)

  it("keeps the shape of a body that has only moved", function()
    local shape = world:getDefinition("coin").shape
    coin.translation = { -6, 1, 0 }
    assert.same(changes({ changed = { "coin" } }), reload())
    assert.equal(shape, world:getDefinition("coin").shape)
  end)

  it("swaps every instance of a mesh that has changed, and keeps a shape that gains one", function()
    floor.mesh = Scenes.cube("stone")
    lift.mesh = floor.mesh
    assert.same(changes({ changed = { "floor", "lift" } }), reload())
    coin.mesh = floor.mesh
    assert.same(changes({ changed = { "coin" } }), reload())
    assert.equal(world:getDefinition("lift").shape, world:getDefinition("coin").shape)
  end)

  it("leaves a body that the game removed, until its node changes", function()
    world:remove("coin")
    assert.same(changes({}), reload())
    assert.same(changes({}), reload())
    assert.is_false(world:has("coin"))
    coin.translation = { -6, 1, 0 }
    assert.same(changes({ added = { "coin" } }), reload())
  end)

  it("leaves the game's own body under one of its ids", function()
    world:remove("coin")
    world:add({ id = "coin", shape = "sphere", radius = 1 })
    coin.translation = { -6, 1, 0 }
    assert.same(changes({}), reload())
    nodes = { floor, lift }
    assert.same(changes({}), reload())
    assert.equal("sphere", world:getDefinition("coin").shape)
  end)

  it("changes nothing when it fails, however late", function()
    world:add({ id = "zebra", shape = "sphere", radius = 1, position = vec(0, 9, 0) })
    world:setVelocity("lift", vec(0, 1, 0))
    local ids, good = level.ids, Scenes.glb(nodes)
    floor.translation = { 0, -3, 0 }
    nodes = { floor, { name = "rock", mesh = CUBE }, { name = "zebra", mesh = CUBE } }
    assert.error_matches(reload, 'scene.glb: node "zebra": id: duplicate id')
    assert.error_matches(function()
      level:reload(good:sub(1, 200))
    end, "scene.glb: ")
    assert.equal(ids, level.ids)
    assert.same({ "coin", "floor", "lift", "zebra" }, world:getIds())
    assert.near(0, world:raycast(vec(0, 1, 0), vec(0, -1, 0), 9).point.y, 1e-9)
    assert.same(vec(0, 1, 0), (world:getVelocity("lift")))
    assert.same(changes({}), level:reload(good))
  end)

  it("reads the file again with the options as they were given, and asks body again", function()
    local folder = Files.folder()
    finally(folder.remove)
    local group = 2
    local options = {
      prefix = "x" .. group,
      surfaces = { wood = { traction = 2 } },
      body = function(node)
        return node.name == "lift" and { group = group } or nil
      end,
    }
    local second = world:addLevel(folder.write("a.glb", Scenes.glb(nodes)), options)
    options.prefix, options.surfaces, options.body, group = nil, nil, nil, 4
    collectgarbage()
    folder.write("a.glb", Scenes.glb({ floor, lift }))
    assert.same(changes({ changed = { "x2lift" }, removed = { "x2coin" } }), second:reload())
    assert.same({ traction = 2 }, world:getSurface("x2lift", "wood"))
  end)

  it("refuses a level that is removed, also by its own body function", function()
    level.remove()
    assert.error_matches(reload, "got a removed one")
    local meddle
    level = Scenes.add(world, nodes, {
      body = function()
        local once = meddle or tostring
        meddle = nil
        once(Scenes.glb(nodes))
      end,
    })
    meddle = level.reload
    assert.error_matches(reload, "during its own reload")
    meddle = level.remove
    assert.error_matches(reload, "got a removed one")
    assert.same({}, world:getIds())
  end)

  describe("in a recording", function()
    local sim, hero, recording
    before_each(function()
      sim = cc.Simulation.new({ world = world })
      hero = sim:spawn({ id = "hero" })
      local recorder = cc.Recording.record(sim)
      for tick = 1, 40 do
        if tick == 5 then
          floor.translation = { 0, -1.5, 0 }
          reload()
        end
        sim:tick()
      end
      recorder:stop()
      recording = cc.Recording.decode(recorder:getRecording():encode())
    end)

    it("replays", function()
      assert.near(-1, hero.position.y, 0.02)
      assert.is_nil(recording:replay().difference)
    end)

    it("leaves the level its bodies when it is played in the level's world", function()
      recording:play(sim)
      for _ = 1, 40 do
        sim:tick()
      end
      floor.translation = { 0, -2.5, 0 }
      assert.same(changes({ changed = { "floor" } }), reload())
    end)
  end)
end)
