--- Where the library's files come from.
require("characterController.noJit")()

local Check = require("characterController.internal.base.check")
local Source = require("characterController.internal.reload.source")
local setReader = require("characterController.internal.base.files").setReader

local Files = {}

--- A host's own file system. `love.filesystem` is one.
---@class FileReader
---@field read fun(path: string): string?, any The file's bytes, or nil and a message.
---@field getInfo? fun(path: string): { size: number?, modtime: number? }? It spares the reading of a watched level.
---@field write? fun(path: string, bytes: string): boolean?, any Without it, nothing can be saved.

---@param reader table
---@param key string
---@return function?
local function optionalFunction(reader, key)
  local value = reader[key]
  return value ~= nil and Check.type("reader." .. key, value, "function") or nil
end

--- Sends every path of this Lua state to the host's reader, or with nil to the system again.
---@param reader? FileReader|fun(path: string): string?, any
function Files.setReader(reader)
  if type(reader) == "table" then
    local read = Check.type("reader.read", reader.read, "function")
    setReader(read, optionalFunction(reader, "getInfo"), optionalFunction(reader, "write"))
  elseif reader == nil or type(reader) == "function" then
    setReader(reader)
  else
    Check.fail(Check.mismatch("reader", "a function, a table with a read function, or nil", reader))
  end
end

--- As `dofile`, but it finds and reads the script as the library does its other files.
---@param path string
---@return any ... What the script returns.
function Files.run(path)
  local bytes, problem = Source.read(Check.type("path", path, "string"))
  local text = Check.orFail(Source.clean(Check.orFail(bytes, ("cannot read %s"):format(problem)), path))
  local chunk, mistake = load(text, "@" .. path, "t")
  if not chunk then
    error(mistake, 0)
  end
  return chunk()
end

return Files
