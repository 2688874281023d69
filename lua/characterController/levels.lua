--- Reads the triangles of OBJ, glTF and GLB files.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local loadLevel = require("characterController.native").loadLevel

local Levels = {}

---@class LevelOptions
---@field scale? number Metres per unit of the file. 1 by default.
---@field up? "y"|"z" The file's up axis. "y" by default.
---@field data? string The bytes of the file, which is then not opened.

---@param path any
---@param options any
---@return string? problem
local function checkArguments(path, options)
  if type(path) ~= "string" or path == "" or path:find("\0", 1, true) then
    return Check.mismatch("path", "a file name", path)
  end
  if type(options) ~= "table" then
    return Check.mismatch("options", "a table", options)
  end
  for key in pairs(options) do
    if key ~= "scale" and key ~= "up" and key ~= "data" then
      return Check.mismatch("options", 'the key "scale" or "up"', key)
    end
  end
  local scale, up = options.scale, options.up
  if scale ~= nil and not (type(scale) == "number" and scale > 0 and scale < math.huge) then
    return Check.mismatch("scale", "a finite number above 0", scale)
  end
  if up ~= nil and up ~= "y" and up ~= "z" then
    return Check.mismatch("up", '"y" or "z"', up)
  end
  if options.data ~= nil and type(options.data) ~= "string" then
    return Check.mismatch("data", "a string", options.data)
  end
  return nil
end

--- Loads a level in the form that a mesh body takes. Raises an error that names the file and the cause.
---@param path string
---@param options? LevelOptions
---@return number[] vertices x, y, z, x, ... in metres, with +Y up
---@return integer[] indices Three to a triangle, from 1
function Levels.load(path, options)
  if options == nil then
    options = {}
  end
  local problem = checkArguments(path, options)
  if problem then
    error(problem, 2)
  end
  local vertices, indicesOrCause = loadLevel(path, options.scale or 1, options.up == "z", options.data)
  if not vertices then
    error(("%s: %s"):format(path, indicesOrCause), 2)
  end
  return vertices, indicesOrCause --[[@as integer[] ]]
end

return Levels
