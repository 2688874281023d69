local Playground = require("spec.fixtures.playground")
local Scenes = require("spec.fixtures.level_scenes")
local Shell = require("spec.fixtures.shell")
local Window = require("spec.fixtures.window")
local lfs = require("lfs")

local block, floor, marker, play = Scenes.block, Scenes.floor, Scenes.marker, Playground.play

describe("the playground on a level #lua54", function()
  local ROOT = lfs.currentdir()
  local folder, remove

  Playground.install(setup, teardown)
  before_each(function()
    folder, remove = Shell.folder({})
    lfs.chdir(folder) -- Recordings are saved in the current folder.
  end)
  after_each(function()
    lfs.chdir(ROOT)
    remove()
  end)

  local function save(nodes)
    Shell.write(folder .. "/yard.glb", type(nodes) == "string" and nodes or Scenes.glb(nodes))
  end

  local function start(nodes, options)
    save(nodes)
    options = options or {}
    options.level = folder .. "/yard.glb"
    local game = Playground.start(options)
    play(game, 2)
    return game
  end

  local function assertAt(game, x, y, z, yaw)
    local feet = game.hero.position
    for index, value in ipairs({ feet.x, feet.y, feet.z, yaw and game.hero.yaw }) do
      assert.are.near(({ x, y, z, yaw })[index], value, 0.01)
    end
  end

  it("starts at the marker, and respawns where a save has moved it", function()
    local game = start({ floor(1), marker("Spawn", { 1, 1, 2 }, 90) }, { scale = 2 })
    assertAt(game, 2, 2, 4, 90)
    save({ floor(1), marker("Spawn", { -3, 1, 0 }, 45) })
    play(game, 2)
    assertAt(game, 2, 2, 4, 90)
    assert.are.equal("loaded yard.glb", game.journal.entries[1].text)
    game:respawn()
    assertAt(game, -6, 2, 0, 45)
  end)

  it("starts on solid ground without a marker, and takes one that a save adds", function()
    local game = start({ floor(0), block("Cloud", 30, { 400, 1, 400 }, { extras = { sensor = 1 } }) })
    assert.are.equal("Floor", game.hero.support)
    save({ floor(0), marker("Spawn", { 5, 0, 5 }) })
    play(game, 1)
    game:respawn()
    assertAt(game, 5, 0, 5)
  end)

  it("keeps its station through a save", function()
    local game = start({ floor(0), marker("Spawn", { 0, 0, 0 }) }, { station = "place3" })
    save({ floor(-20), marker("Spawn", { 0, -20, 0 }) })
    play(game, 1)
    game:respawn()
    play(game, 5)
    assert.are.equal("place3", game.start.name)
    assert.are.near(-20, game.hero.position.y, 0.01)
  end)

  it("replays a reload, and follows the file afterwards, even from a replay that was cut short", function()
    local game = start({ floor(0), marker("Spawn", { 0, 0, 0 }) })
    game.deck:toggleRecording()
    play(game, 10)
    save({ floor(1.2), marker("Spawn", { 0, 1.2, 0 }) })
    play(game, 10)
    game.deck:play()
    play(game, 21)
    assert.are.equal("the replay matched", game.journal.entries[1].text)
    game.deck:play()
    play(game, 2)
    assertAt(game, 0, 0, 0)
    game:respawn()
    play(game, 20)
    assertAt(game, 0, 1.2, 0)
    save({ floor(3), marker("Spawn", { 0, 3, 0 }) })
    play(game, 2)
    assertAt(game, 0, 3, 0)
  end)

  it("reruns and replays reloads that add and remove bodies which roll back", function()
    local function moving(name, top, motion)
      return block(name, top, { 1, 1, 1 }, { extras = { motion = motion } })
    end
    local spawn = marker("Spawn", { 5, 0, 5 })
    local game = start({ floor(0), spawn, moving("Lift", 1, "kinematic"), moving("Crate", 4, "dynamic") })
    game.mapper:key("w", true)
    game.deck:toggleRecording()
    play(game, 10)
    save({ floor(0), spawn, moving("Lift", 2, "kinematic"), moving("Barrel", 4, "dynamic") })
    play(game, 10)
    game.files:useTuning()
    play(game, 5)
    assert.are.equal(0, game.rerun.comparison.furthest)
    game.deck:play()
    play(game, 26)
    assert.are.equal("the replay matched", game.journal.entries[1].text)
    game.deck:play()
    play(game, 2)
    assert.are.same({ "Crate", "Floor", "Lift", "hero" }, game.world:getIds())
    game:respawn()
    play(game, 2)
    assert.are.same({ "Barrel", "Floor", "Lift", "hero" }, game.world:getIds())
    assert.are.near(1.5, game.world:getTransform("Lift").y, 1e-6)
  end)

  it("draws the instances of a mesh together, and the furthest as boxes when there are too many triangles", function()
    local models, eye, turn = {}, { x = 0, y = 0, z = 0 }, { x = 0, y = 0, z = 0, w = 1 }
    for index = 1, 100 do
      local at = { x = 10 * index, y = 0, z = 0 }
      models[index] = { mesh = "rock", box = "box", triangles = 1000, radius = 3, rotation = turn }
      models[index].position, models[index].centre = at, at
    end
    local all, some = require("draw.batches").of(models, eye, 1e5), require("draw.batches").of(models, eye, 3e4)
    assert.are.same({ 1, 100 }, { #all, all[1].count })
    assert.are.same({ "rock", 30, "box", 70 }, { some[1].mesh, some[1].count, some[2].mesh, some[2].count })
    assert.are.equal(310, some[2].instances[1])
  end)
end)

describe("the playground's window on a level #lua54 #native", function()
  local case, window = Window.caseRunner(it, pending), nil

  after_each(function()
    window = window and window:close()
  end)

  local function yard(top, wall)
    return Scenes.glb({ floor(top), marker("Spawn", { 0, 0, 0 }), wall and block("Wall", 9, { 30, 9, 1 }, wall) })
  end

  --- The colour straight ahead, over the hero's head.
  local function look()
    local _, _, at = Window.readPicture(window:photograph())
    return { at(300, 20) }
  end

  local function save(bytes)
    window:save("yard.glb", bytes)
    window:expect("loaded yard.glb\n")
  end

  case("shows each save, with materials and sensors apart, and says why one is refused", function()
    window = Window.new({ ["yard.glb"] = yard(0) })
    window:start("yard.glb")
    local sky, seen = look(), {}
    for _, wall in ipairs({ {}, { material = "Brick" }, { material = "Moss" }, { extras = { sensor = 1 } } }) do
      wall.z = -4
      save(yard(0, wall))
      local color = look()
      assert.are_not.same(sky, color)
      assert.is_nil(seen[table.concat(color, " ")])
      seen[table.concat(color, " ")] = true
    end
    save(yard(0, { z = -4, extras = { enabled = 0 } }))
    assert.are.same(sky, look())

    window:save("yard.glb", yard(5):sub(1, 100))
    window:expect("yard%.glb: [^\n]+\n")
    assert.is_true(Window.redShare(window:photograph()) > 0.01)
    assert.are.equal(0, window:status().y)

    save(yard(1.5))
    local status = window:status()
    assert.are.same({ "grounded", 1.5 }, { status.mode, status.y })
    assert.are.equal(0, Window.redShare(window:photograph()))
  end)
end)
