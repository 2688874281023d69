--- ./dev run: walks a character over the example course or a level file, and prints what it meets.
local folder = arg[0]:match("^(.*)[/\\]") or "."
package.path = folder .. "/../../?.lua;" .. package.path

local Math = require("characterController.math")
local argparse = require("argparse")
local World = require("characterController.world")
local Character = require("examples.walk.character")
local Yard = require("examples.walk.yard")
local Places = require("examples.walk.places")
local walkLeg = require("examples.walk.leg")

local LEVEL_LEGS, LEG_LENGTH, TURN = 8, 10, 135

---@param world table
local function walkCourse(world)
  Yard.build(world)
  local character = Character.new(world, Yard.start)
  for _, leg in ipairs(Yard.route) do
    walkLeg(character, leg, -math.huge)
  end
end

--- A level has no route, so the character sets out in each direction in turn.
---@param world table
---@param options { level: string, scale: number?, up: string? }
local function walkLevel(world, options)
  local level = world:addLevel(options.level, { scale = options.scale, up = options.up })
  local places, lowestY = Places.findStations(world, level, 1)
  local start = places[1].position
  local character = Character.new(world, start)
  for number = 1, LEVEL_LEGS do
    local yaw, jump = (number - 1) * TURN % 360, number % 2 == 0
    walkLeg(character, {
      title = ("%d m at yaw %d%s"):format(LEG_LENGTH, yaw, jump and ", with a jump" or ""),
      x = character.pos.x - LEG_LENGTH * Math.sin(math.rad(yaw)),
      z = character.pos.z - LEG_LENGTH * Math.cos(math.rad(yaw)),
      jump = jump,
    }, lowestY)
    if character.pos.y < lowestY then
      character = Character.new(world, start)
    end
  end
end

local parser = argparse("./dev run", "Walks a character and prints what it meets.")
parser:argument("level", "An OBJ, glTF or GLB file. Without one, the example course."):args("?")
parser:option("--scale", "Multiplies the level's size."):convert(tonumber)
parser:option("--up", "The level's up axis."):choices({ "y", "z" })
local options = parser:parse()
if not options.level and (options.scale or options.up) then
  parser:error("--scale and --up need a level file")
end

local world = World.new()
local ok, problem = pcall(options.level and walkLevel or walkCourse, world, options)
world:close()
if not ok then
  io.stderr:write("run: ", (tostring(problem):gsub("^.-%.lua:%d+: ", "")), "\n")
  os.exit(1, true)
end
