local Native = require("characterController.native")
local Simulation = require("characterController.simulation")
local World = require("characterController.world")

describe("the footprints", function()
  local noteFootprint = Native.noteFootprint
  local sim, noted

  local function spawn(count)
    for _ = 1, count do
      sim:spawn({ mask = 0 })
    end
  end

  local function notesOf(ticks)
    noted = {}
    sim:resimulate(ticks)
    return noted
  end

  local function roster()
    local ids = {}
    for place, character in ipairs(sim:getCharacters()) do
      ids[place] = character.id
    end
    return ids
  end

  before_each(function()
    sim = Simulation.new({ world = World.new() })
    Native.noteFootprint = function(world, id, footprints, place, ...)
      noteFootprint(world, id, footprints, place, ...)
      noted[place] = id
    end
  end)

  after_each(function()
    Native.noteFootprint = noteFootprint
    sim.world:close()
  end)

  it("are all noted in the tick after the roster outgrows them", function()
    for _ = 1, 3 do
      spawn(40)
      assert.same(roster(), notesOf(1))
    end
  end)

  it("are noted a few at a time, and follow a changed roster within 32 ticks", function()
    spawn(64)
    notesOf(1)
    local count = 0
    for _ in pairs(notesOf(1)) do
      count = count + 1
    end
    assert.equal(2, count)
    sim:despawn("character1")
    spawn(3)
    assert.same(roster(), notesOf(32))
  end)

  it("let the others move when a script has damaged a character", function()
    spawn(2)
    sim:get("character1").state.input = nil
    assert.has_error(function()
      notesOf(1)
    end)
    assert.is_true(sim:get("character2").position.y < 0)
  end)

  it("refuse a place that they lack, and any other object", function()
    spawn(1)
    for _, place in ipairs({ 0, 3, -1, 2 ^ 40 }) do
      assert.error_matches(function()
        noteFootprint(sim.world, "character1", Native.newFootprints(2), place, {})
      end, "place: expected one that the footprints have")
    end
    assert.error_matches(function()
      Native.prefetchFootprint(sim.world, 1)
    end, "footprints: expected footprints")
    assert.error_matches(function()
      Native.newFootprints(-1)
    end, "places: expected a whole number")
  end)
end)
