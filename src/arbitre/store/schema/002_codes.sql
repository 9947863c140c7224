ALTER TABLE results RENAME COLUMN rules TO codes;

ALTER TABLE reviews RENAME COLUMN rules TO codes;

-- The first built-in writer garbled its texts. Composing again is free, so only those that a person worked on stay.
DELETE FROM results
WHERE json_extract(result, '$.models.writer') = 'builtin' AND json_extract(result, '$.models.critic') = 'builtin'
AND key NOT IN (SELECT subject FROM reviews UNION SELECT subject FROM waivers UNION SELECT subject FROM sign_offs);

UPDATE results SET result = with_codes(result);

UPDATE results SET codes = ' ' || coalesce(
    (SELECT group_concat(json_extract(value, '$.code'), ' ') FROM json_each(result, '$.findings')), ''
) || ' ';

UPDATE texts SET result = with_codes(result) WHERE result IS NOT NULL;

UPDATE approvals SET conversation = with_denials(conversation) WHERE state = 'pending';
