--- The command line.
local argparse = require("argparse")

---@class playground.Options
---@field level? string
---@field scale? number
---@field up? "y"|"z"
---@field tuning string
---@field mode string
---@field controls string
---@field preset? string
---@field station? string
---@field camera "first"|"third"
---@field distance number
---@field size? integer[]
---@field tour? boolean
---@field replay? string
---@field join? integer The port of a server.
---@field latency? number Milliseconds.
---@field jitter? number
---@field loss? number Percent.
---@field frames? integer
---@field screenshot? string
---@field debug? boolean
---@field no_panel? boolean
---@field log? boolean
local Options = {}

local SCREENSHOT_FRAMES = 120

--- The options that only a game of one's own can have, and those that only a client can.
local OFFLINE, ONLINE = { "tuning", "mode", "preset", "station", "tour", "replay" }, { "latency", "jitter", "loss" }

---@param name string
---@param least number
---@param most number
---@param whole boolean?
---@return fun(word: string): number?, string?
local function between(name, least, most, whole)
  return function(word)
    local number = tonumber(word)
    if number and whole then
      number = math.tointeger(number)
    end
    if number and number >= least and number <= most then
      return number
    end
    return nil,
      ("%s: expected a %snumber from %d to %d, got '%s'"):format(name, whole and "whole " or "", least, most, word)
  end
end

---@param word string
---@return integer[]? size, string? problem
local function size(word)
  local width, height = word:match("^(%d+)x(%d+)$")
  local side = between("--size", 64, 8192, true)
  if width and side(width) and side(height) then
    return { side(width), (side(height)) }
  end
  return nil, ("--size: expected WIDTHxHEIGHT, each from 64 to 8192, got '%s'"):format(word)
end

---@param folder string The playground's.
---@return playground.Options
function Options.parse(folder)
  local parser = argparse("./dev run", "Opens the playground. With no display, walks a character and prints instead.")
  parser:argument("level", "An OBJ, glTF or GLB file, which is watched. Without one, the course."):args("?")
  parser:option("--scale", "Multiplies the level's size."):convert(tonumber)
  parser:option("--up", "The level's up axis."):choices({ "y", "z" })
  parser:option("--tuning", "The tuning script to watch.")
  parser:option("--mode", "The mode file to watch.")
  parser:option("--controls", "The input map to watch.", folder .. "/live/controls.lua"):show_default(false)
  parser:option("--preset", "Starts with this preset in place of the tuning script.")
  parser:option("--station", "Starts at this part of the course.")
  parser:option("--camera", "The view to start in.", "third"):choices({ "first", "third" })
  parser:option("--distance", "Of the third-person camera, in metres.", "5"):convert(between("--distance", 1, 40))
  parser:option("--size", "Of the window, as WIDTHxHEIGHT."):convert(size)
  parser:mutex(
    parser:flag("--tour", "Starts on the scripted tour."),
    parser:option("--replay", "Plays this recording, in place of the tour."):argname("FILE")
  )
  parser
    :option("--join", "Plays on the netcode example's server at this port of 127.0.0.1.")
    :argname("PORT")
    :convert(between("--join", 1, 65535, true))
  parser:option("--latency", "With --join: milliseconds to add each way."):convert(between("--latency", 0, 800))
  parser:option("--jitter", "With --join: the most milliseconds on top of that."):convert(between("--jitter", 0, 500))
  parser:option("--loss", "With --join: the percentage of packets to drop."):convert(between("--loss", 0, 100))
  parser:option("--frames", "Plays this many 60ths of a second of the tour."):convert(between("--frames", 1, 1e9, true))
  parser:option("--screenshot", "Saves the tour's last frame as a PNG file. Needs no display.")
  parser:flag("--debug", "Starts with the debug lines on.")
  parser:flag("--no-panel", "Starts with the panel and the help line off.")
  parser:flag("--log", "Prints events, messages and the character's place.")
  parser:flag("--headless", "Walks and prints, even where there is a display.")
  local options = parser:parse()
  if not options.level and (options.scale or options.up) then
    parser:error("--scale and --up need a level file")
  end
  if options.join and options.level then
    parser:error("--join plays the server's level, so it takes no level file")
  end
  for _, name in ipairs(options.join and OFFLINE or ONLINE) do
    if options[name] then
      parser:error(("--%s %s"):format(name, options.join and "cannot be used with --join" or "needs --join"))
    end
  end
  options.tuning, options.mode =
    options.tuning or folder .. "/live/tuning.lua", options.mode or folder .. "/live/jetpack.lua"
  options.frames = options.frames or options.screenshot and SCREENSHOT_FRAMES
  return options
end

return Options
