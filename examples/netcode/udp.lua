--- UDP sockets that never block, on the loopback address only.
local hasSocket, socket = pcall(require, "socket")
if not hasSocket then
  error("the network needs LuaSocket: install Debian's lua-socket, or the rock luasocket", 0)
end

local Udp = { HOST = "127.0.0.1", DEFAULT_PORT = 27960 }

-- Bytes. The usual buffer overflows when a full server is a few ticks late.
local BUFFER = 1048576

--- A client's socket talks to one server, and has no use for addresses.
---@class netcode.Socket
---@field port? integer The one that a server listens on.
---@field send fun(self: netcode.Socket, packet: string, address?: string)
---@field receive fun(self: netcode.Socket): string?, string? The next packet and its sender, if one waits.
---@field close fun(self: netcode.Socket)

local function open()
  local udp = assert(socket.udp4())
  udp:settimeout(0)
  return udp
end

--- The server's socket. It raises an error if the port is taken.
---@param port integer With 0 the system picks one.
---@return netcode.Socket
function Udp.listen(port)
  local udp = open()
  pcall(udp.setoption, udp, "recv-buffer-size", BUFFER) -- An older LuaSocket lacks this.
  local bound, problem = udp:setsockname(Udp.HOST, port)
  if not bound then
    udp:close()
    error(("cannot listen on %s:%d: %s"):format(Udp.HOST, port, problem), 0)
  end
  return {
    port = tonumber((select(2, udp:getsockname()))),
    send = function(_, packet, address)
      udp:sendto(packet, address:match("^(.*):(%d+)$")) -- A failure is one more lost packet.
    end,
    receive = function()
      local packet, host, from = udp:receivefrom()
      return packet, packet and ("%s:%d"):format(host, from)
    end,
    close = function()
      udp:close()
    end,
  }
end

--- A client's socket. The system drops whatever does not come from that port.
---@param port integer
---@return netcode.Socket
function Udp.connect(port)
  local udp = open()
  assert(udp:setpeername(Udp.HOST, port))
  return {
    send = function(_, packet)
      udp:send(packet)
    end,
    receive = function()
      return (udp:receive())
    end,
    close = function()
      udp:close()
    end,
  }
end

return Udp
