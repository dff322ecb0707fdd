/** Bounds the open connections. Anybody can open one, so those that carry no admitted request make way for new ones. */
import type { Socket } from 'node:net';
import { Holdings } from './holdings.ts';

/** More than the requests that may be open, so that there is always an idle one to close. */
export const MAX_CONNECTIONS = 4096;

interface Connection {
  socket: Socket;
  /** A closed socket no longer knows it. */
  address: string;
  /** One for each admitted request. */
  onClose: Set<() => void>;
}

export class Connections {
  private readonly open = new Map<Socket, Connection>();
  private readonly idle = new Holdings<Connection>();

  add(socket: Socket): void {
    const connection: Connection = { socket, address: socket.remoteAddress ?? '', onClose: new Set() };
    this.open.set(socket, connection);
    this.idle.add(connection.address, connection);
    socket.once('close', () => this.close(connection));
    if (this.open.size <= MAX_CONNECTIONS) return;
    const [longestIdle] = this.idle.largest();
    this.close(longestIdle);
  }

  /**
   * Keeps a connection until the returned function is called. It tells of a close itself, because Node does not tell a
   * response that is queued behind another that the client has gone.
   */
  hold(socket: Socket, onClose: () => void): () => void {
    const connection = this.open.get(socket);
    if (!connection) {
      onClose();
      return () => {};
    }
    connection.onClose.add(onClose);
    this.idle.delete(connection.address, connection);
    return () => {
      const wasLast = connection.onClose.delete(onClose) && connection.onClose.size === 0;
      if (wasLast && this.open.has(socket)) this.idle.add(connection.address, connection);
    };
  }

  private close(connection: Connection): void {
    if (!this.open.delete(connection.socket)) return;
    this.idle.delete(connection.address, connection);
    connection.socket.destroy();
    for (const tell of connection.onClose) tell();
  }
}
