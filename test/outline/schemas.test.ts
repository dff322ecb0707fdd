import { expect, test } from 'vitest';
import { buildOutline } from '../../src/outline/file-outline.ts';
import { summary } from './summary.ts';

test('XML elements that an attribute names', () => {
  const sample = `
<?xml version="1.0"?>
<!DOCTYPE mapper PUBLIC "-//mybatis.org//DTD Mapper 3.0//EN" "mapper.dtd">
<mapper namespace="app.BinMapper">
  <resultMap id="binMap" type="Bin">
    <result column="shelf_no" name="shelfNo"/>
  </resultMap>
  <!-- 空き棚 <select id="old"> -->
  <select resultMap="binMap"
      id='findFree'>
    <![CDATA[ SELECT 1 WHERE a <b id="no"> ]]>
    <if test="a > 1">
      AND a = 1
    </if>
  </select>
</mapper>
`;
  expect(summary('BinMapper.xml', sample)).toBe('mapper app.BinMapper 3-15 | binMap 4-6 | findFree 7-14@9');
  expect(buildOutline('a.xml', sample).map(({ kind }) => kind)).toEqual(['key', 'symbol', 'symbol']);
});

test.each([
  ['beans.xml', '<bean id="clock" class="a.Clock"/>', 'clock 2-2'],
  ['beans.xml', '<bean class="a.Clock">\n<property name="zone" value="UTC"/>\n</bean>', 'bean a.Clock 2-4'],
  ['pom.xml', '<dependency>\n<groupId>g</groupId>\n<artifactId>a</artifactId>\n</dependency>', 'dependency a 2-5'],
  ['pom.xml', '<modules>\n<module>a</module>\n</modules>', 'modules 2-4'],
  ['web.xml', '<servlet>\n<servlet-name>app</servlet-name>\n</servlet>', 'app 2-4@3'],
  ['web.xml', '<servlet-mapping>\n<servlet-name>app</servlet-name>\n</servlet-mapping>', 'servlet-mapping app 2-4'],
  ['struts-config.xml', '<action path="/login"\n  name="loginForm"/>', 'action /login 2-3'],
  ['build.xml', '<target name="dist">\n<jar destfile="a.jar"/>\n</target>', 'dist 2-4'],
  ['a.xsd', '<xs:complexType name="注文">\n<xs:element name="no"/>\n</xs:complexType>', '注文 2-4'],
  ['a.wsdl', '<portType name="P">\n<operation name="get">\n</operation>\n</portType>', 'P 2-5 | operation get 3-4'],
  [
    'changelog.xml',
    '<changeSet id="1">\n<createTable tableName="bins">\n</createTable>\n</changeSet>',
    'changeSet 1 2-5 | createTable bins 3-4',
  ],
  ['logback.xml', '<logger name="a.Orders" level="warn"/>', 'logger a.Orders 2-2'],
  ['Web.config', '<add key="Region" value="east"/>', 'add Region 2-2'],
  ['broken.xml', '<a id="open">\n<br>\n</a>\n</stray>\n<a id="next"/>', 'open 2-4 | next 6-6'],
])('%s: %j', (path, elements, expected) => {
  expect(summary(path, `\n<root xmlns:name="urn:a">\n${elements}\n</root>\n`)).toBe(expected);
});

test('a file that only has the extension of XML', () => {
  expect(summary('nextflow.config', '\nlabel = "x"\n<a id="b"/>\n')).toBe('');
});

test('Terraform', () => {
  const sample = `
# The queue.
resource "aws_sqs_queue" "moves" {
  policy = <<-EOT
}
EOT
  tags {
  }
}
variable "move-timeout" {}
locals {
  region = "east"
}
terraform {
}
`;
  expect(summary('main.tf', sample)).toBe(
    'aws_sqs_queue.moves 1-8@2 | move-timeout 9-9 | region 11-11 | terraform 13-14',
  );
});

test('GraphQL', () => {
  const sample = `
"""
type Fake {
"""
type Bin implements Node {
  id: ID!
  "Its moves."
  moves(
    first: Int
  ): [Move!]!
}
extend type Query {
  bins: [Bin!]!
}
union Place =
  | Bin
query FreeBins($n: Int) {
  bins { id }
}
`;
  expect(summary('a.graphqls', sample)).toBe(
    'Bin 1-10@4 | moves 6-9@7 | Query 11-13 | bins 12-12 | Place 14-15 | FreeBins 16-18',
  );
});

test('PL/SQL packages', () => {
  const sample = `
CREATE OR REPLACE PACKAGE stock AS
  max_bins CONSTANT NUMBER := 9;
  PROCEDURE move_bin(p_id IN NUMBER);
END stock;
/
CREATE OR REPLACE
EDITIONABLE PACKAGE BODY app.stock
IS
  -- Moves one.
  PROCEDURE move_bin(p_id IN NUMBER) IS
    n NUMBER;
  BEGIN
    IF n THEN
      NULL;
    END IF;
  END move_bin;
FUNCTION free_bins RETURN NUMBER IS n NUMBER;
BEGIN
  RETURN 1;
END;
END stock;
/
`;
  expect(summary('stock.pck', sample)).toBe(
    'stock 1-4 | max_bins 2-2 | move_bin 3-3 | app.stock 6-21@7 | move_bin 9-16@10 | free_bins 17-20',
  );
});

test('ALTER defines a routine or a view, unless it only changes a property', () => {
  const sample = `
ALTER PROCEDURE [inv].[uspRestock]
AS
UPDATE Bins SET n = 1;
CREATE TABLE #work (n int);
GO
CREATE TABLE [Order Details] (n int);
ALTER TABLE Bins ADD m int;
ALTER FUNCTION total(integer) OWNER TO app;
ALTER VIEW free AS SELECT 1;
`;
  expect(summary('a.sql', sample)).toBe('inv.uspRestock 1-4 | Order Details 6-6 | free 9-9');
});
