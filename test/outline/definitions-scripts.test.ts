import { expect, test } from 'vitest';
import { summary } from './summary.ts';

test('Python', () => {
  const sample = `
"""Usage:
def not_this():
"""
TIMEOUT = 5
class Client(
    Base,
):
    @retry(
        times=3,
    )
    async def send(
        self,
    ) -> None:
        def inner(): pass
        sql = """
SELECT 1
"""

# About the fallback.
if WINDOWS:
    def 開く(): ...
`;
  expect(summary('a.py', sample)).toBe('TIMEOUT 4-4 | Client 5-17 | send 8-17@11 | 開く 21-21');
});

test('PHP', () => {
  const sample = `
<?php
use function count;
#[Entity]
final class Logger
{
    public const DEBUG = 100;
    public static function &log(
        string $a
    ): void {
        echo <<<TEXT
function fake() {
TEXT;
    }
}
if (!function_exists('dump')) {
    function dump() {}
}
`;
  expect(summary('a.php', sample)).toBe('Logger 3-14@4 | DEBUG 6-6 | log 7-13 | dump 16-16');
});

test('Ruby', () => {
  const sample = `
module Shop
  class Admin::Cart < Base
    LIMIT = 3
    # Builds.
    def self.build(a)
      <<~SQL
def fake
      SQL
    rescue Error
      nil
    end
    attr_reader :a

    private
      def empty? = true
  end
end
`;
  expect(summary('a.rb', sample)).toBe('Shop 1-17 | Admin.Cart 2-16 | LIMIT 3-3 | build 4-11@5 | empty? 15-15');
});

test('Lua', () => {
  const sample = `
local M = {}
--[[
function fake() end
]]

--- Adds.
function M.add(a)
  local function inner() end
end
function M:size() return 1 end
local helper = function()
end
`;
  expect(summary('a.lua', sample)).toBe('M.add 6-9@7 | M.size 10-10 | helper 11-12');
});

test('shell, by its shebang', () => {
  const sample = `
#!/usr/bin/env bash

readonly ROOT=/srv
VERBOSE=
# Prints help.
usage() {
cat <<EOF
fake() {
EOF
}
function lib::run
{
  echo "\${#args}"
}
`;
  expect(summary('bin/deploy', sample)).toBe('ROOT 3-3 | usage 5-10@6 | lib::run 11-14');
});

test('Bats', () => {
  const sample = `
@test "adds two" {
  run add
}
`;
  expect(summary('a.bats', sample)).toBe('test "adds two" 1-3');
});

test('PowerShell', () => {
  const sample = `
<#
function Fake {}
#>
Function Get-User {
    param($Name)
}
class Cart {
    [int] Total() {
        return 1
    }
}
`;
  expect(summary('A.PS1', sample)).toBe('Get-User 1-6@4 | Cart 7-11 | Total 8-10');
});

test('SQL', () => {
  const sample = `
-- 顧客
CREATE TABLE IF NOT EXISTS "shop"."顧客" (
  id int
);
INSERT INTO a VALUES (1);
create or replace function
  total() returns int as $$
begin
  return 1;
end;
$$ language plpgsql;
CREATE PROCEDURE [dbo].[Close] AS
BEGIN
  SELECT 1;
END
GO
`;
  expect(summary('a.sql', sample)).toBe('shop.顧客 1-4@2 | total 6-11@7 | dbo.Close 12-15');
});

test('Protobuf', () => {
  const sample = `
message Order {
  enum State {
    OPEN = 0;
  }
}
service Orders {
  // Gets.
  rpc Get(Id) returns (Order);
}
`;
  expect(summary('a.proto', sample)).toBe('Order 1-5 | State 2-4 | Orders 6-9 | Get 7-8@8');
});
