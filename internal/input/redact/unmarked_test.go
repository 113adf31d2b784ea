package redact_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func base64Of(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func TestCopies(t *testing.T) {
	zip := func(text string) string {
		var zipped bytes.Buffer
		z := gzip.NewWriter(&zipped)
		_, err := z.Write([]byte(text))
		require.NoError(t, err)
		require.NoError(t, z.Close())
		return zipped.String()
	}
	wrapped := base64Of(strings.Repeat("x ", 26) + "hunter-22 y")
	line := strings.Repeat("Ab3", 20)
	for name, c := range map[string]struct{ secret, other, want string }{
		"equal":                      {`"hunter-22"`, `"hunter-22"`, `"(hidden#1)"`},
		"inside a string":            {`"hunter-22"`, `"xhunter-22y hunter-22"`, `"x(hidden#1)y (hidden#1)"`},
		"without its newline":        {`"hunter-22\n"`, `"a hunter-22"`, `"a (hidden#1)"`},
		"escaped for JSON":           {`"a<b>\"c\""`, quote(`{"k":"a\u003cb\u003e\"c\""}`), quote(`{"k":"(hidden#1)"}`)},
		"escaped for a URL":          {`"a b&c/d"`, `"/?k=a+b%26c%2Fd"`, `"/?k=(hidden#1)"`},
		"spelling of another secret": {`["hunter-22! ","hunter-22!"]`, `"hunter-22%21"`, `"(hidden#1)"`},
		"inside base64":              {`"hunter-22"`, quote(base64Of("x hunter-22 y")), `"(hidden#1)"`},
		"in base64 inside JSON":      {`"hunter-22"`, quote(`{"auth":"` + base64Of("user:hunter-22") + `"}`), quote(`{"auth":"(hidden#1)"}`)},
		"in gzipped user data":       {`"hunter-22"`, quote(base64Of(zip("#!/bin/sh\nlogin hunter-22\n"))), `"(hidden#1)"`},
		"indented": {
			quote("begin\n" + line + "\nend"), quote("  begin\n  " + line + "\n  end"), `"  begin\n  (hidden#1)\n  end"`,
		},
		"member of a secret map":   {`{"k":["hunter-22"]}`, `"hunter-22"`, `"(hidden#1)"`},
		"member of secret JSON":    {quote(`{"password":"hunter-22"}`), `"hunter-22"`, `"(hidden#1)"`},
		"overlapping":              {`["abc-123-x","123-x-def"]`, `"abc-123-x-def"`, `"(hidden#1)"`},
		"long number":              {`12345678`, `[12345678,123456789]`, `["(hidden#1)",123456789]`},
		"word standing alone":      {`"sunshine"`, `"sunshine sunshines"`, `"(hidden#1) sunshines"`},
		"random letters":           {`"xKqPzLmNbV"`, `{"axKqPzLmNbV":1}`, `{"a(hidden#1)":1}`},
		"word as a key":            {`"postgres"`, `{"postgres":1}`, `{"postgres":1}`},
		"short and mixed":          {`"a1b2"`, `["a1b2","i-a1b2c3"]`, `["(hidden#1)","i-a1b2c3"]`},
		"one digit":                {`"1"`, `["1",1,"10.0.0.1"]`, `["1",1,"10.0.0.1"]`},
		"port":                     {`5432`, `5432`, `5432`},
		"switches":                 {`["true",true,"enabled"]`, `["true",true,"enabled"]`, `["true",true,"enabled"]`},
		"user beside a password":   {`{"admin_username":"ubuntu"}`, `"ubuntu-22"`, `"ubuntu-22"`},
		"region in a secret map":   {`{"k":"us-east-1"}`, `"us-east-1a"`, `"us-east-1a"`},
		"near misses without end":  {quote(strings.Repeat("a", 1<<16) + "b"), quote(strings.Repeat("a", 1<<17)), `"(hidden#1)"`},
		"base64 of something else": {`"hunter-22"`, quote(base64Of("plain words")), quote(base64Of("plain words"))},
		"escaped for XML":          {`"a&b<c>'d"`, `"<v>a&amp;b&lt;c&gt;'d</v>"`, `"<v>(hidden#1)</v>"`},
		"folded by YAML":           {`"one two-2"`, quote("a: one\n  two-2\nb: c\n"), quote("a: (hidden#1)\nb: c\n")},
		"encoded twice":            {`"hunter-22"`, quote(base64Of("a: " + base64Of("x hunter-22"))), `"(hidden#1)"`},
		"in UTF-16":                {`"hunter-22"`, quote(base64Of("x\x00 \x00h\x00u\x00n\x00t\x00e\x00r\x00-\x002\x002\x00")), `"(hidden#1)"`},
		"across lines of base64":   {`"hunter-22"`, quote(wrapped[:76] + "\n" + wrapped[76:]), `"(hidden#1)"`},
		"unzipped beyond reason":   {`"hunter-22"`, quote(base64Of(zip(strings.Repeat("a", 1<<20)))), `"(hidden#1)"`},
		"any member of flat JSON":  {quote(`{"stripe":"hunter-22"}`), `"hunter-22"`, `"(hidden#1)"`},
		"generated part of YAML": {
			quote("a:\n  b: xQ9zK3m2\n  image: nginx-1.2\n"), `["xQ9zK3m2","nginx-1.2"]`, `["(hidden#1)","nginx-1.2"]`,
		},
		"item of a list":            {`"xQ9zK3m2,b7Rt4Wq1"`, `"b7Rt4Wq1"`, `"(hidden#1)"`},
		"host name":                 {`"db.example.com"`, `"db.example.com"`, `"db.example.com"`},
		"addresses and ids":         {`["10.0.0.0/16","vpc-0a1b2c3d"]`, `["10.0.0.0/16","vpc-0a1b2c3d"]`, `["10.0.0.0/16","vpc-0a1b2c3d"]`},
		"placeholder in the upload": {`"hunter-22"`, `"(hidden#1) hunter-22"`, `"(hidden#1) (hidden#2)"`},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, c.want, read(t, planWithCopy(c.secret, c.other)).Instances[0].After.Get("copy").Fingerprint())
		})
	}
}

func redacted(t *testing.T, attributes string) string {
	return read(t, planOf(`"after":`+attributes)).Instances[0].After.Fingerprint()
}

func TestCredentialsAreKnownByName(t *testing.T) {
	for _, name := range []string{
		"password", "master_password", "adminPassword", "PGPASSWORD", "password2",
		"password_wo", "smtp_password_v4", "auth_token", "client_secret",
		"private_key_pem", "private_key_pem_pkcs8", "AWSSecretKey", "secret_access_key",
		"api-key", "tunnel1_preshared_key", "primary_connection_string",
		"kube_config_raw", "secret_string", "client-key-data", "protected_settings", "primary_key",
		"ENCRYPTION_KEY", "DB_PASSWORD_PROD", "DB_PW", "GITHUB_PAT", "STRIPE_KEY", "X-Origin-Verify",
	} {
		t.Run(name, func(t *testing.T) {
			assert.Equal(t, `{"`+name+`":"(hidden#1)"}`, redacted(t, `{"`+name+`":"0123456789abcdef0123456789abcdef"}`))
		})
	}
}

func TestCredentialsInCollections(t *testing.T) {
	for name, c := range map[string]struct{ given, want string }{
		"name and value":    {`{"env":[{"name":"DB_PASSWORD","value":"x"}]}`, `{"env":[{"name":"DB_PASSWORD","value":"(hidden#1)"}]}`},
		"list of passwords": {`{"passwords":["x","y"]}`, `{"passwords":"(hidden#1)"}`},
		"map of passwords":  {`{"user_passwords":{"ann":"x"}}`, `{"user_passwords":"(hidden#1)"}`},
		"pair in another case": {
			`{"ParameterKey":"DBPassword","ParameterValue":"x"}`, `{"ParameterKey":"DBPassword","ParameterValue":"(hidden#1)"}`,
		},
		"header with values": {`{"http_header_name":"X-Api-Key","values":["x"]}`, `{"http_header_name":"X-Api-Key","values":"(hidden#1)"}`},
		"Kubernetes Secret":  {`{"data":{"A":"eA=="},"kind":"Secret"}`, `{"data":{"A":"(hidden#1)"},"kind":"Secret"}`},
		"ConfigMap":          {`{"data":{"A":"x"},"kind":"ConfigMap"}`, `{"data":{"A":"x"},"kind":"ConfigMap"}`},
		"arguments": {
			`{"args":["--db-password","x","--token","--port","1"]}`, `{"args":["--db-password","(hidden#1)","--token","--port","1"]}`,
		},
		"shape in a key": {`{"m":{"x://u:pw@h":1}}`, `{"m":{"x://u:(hidden#1)@h":1}}`},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, c.want, redacted(t, c.given)) })
	}
}

func TestLookalikesAreKept(t *testing.T) {
	for name, v := range map[string]string{
		"key_name": `"deployer"`, "kms_key_id": `"1234abcd-12ab-34cd-56ef-1234567890ab"`,
		"key": `"path/to/object"`, "public_key": `"ssh-rsa AAAAB3Nza"`,
		"secret_id": `"prod/db"`, "secret_name": `"db-1"`, "password_length": `16`,
		"client_token": `"terraform-2024"`, "http_tokens": `"required"`,
		"bypass": `"AzureServices"`, "primary_key": `"user_id"`, "authorization": `"COGNITO_USER_POOLS"`, "require_password": `"true"`,
		"manage_password": `true`, "secret": `"arn:aws:secretsmanager:eu-west-1:1:secret:db"`, "token": `"${TOKEN}"`, "secrets": `["db-1"]`,
		"url": `"https://git@example.com:8443/a@b"`, "script": `"PASSWORD=$(cat f) run --token $T"`, "description": `"Basic infrastructure"`,
		"SSH_PUBLIC_KEY": `"AAAAB3NzaC1yc2EAAAADAQABAAABAQC7x9Qz"`, "CACHE_KEY": `"v1"`, "encryption_key": `"alias/aws/s3"`, "pat": `"admin"`,
		"command": `"mysql -h db -p && ssh -p 2222 h && curl -u $USER:$PASS h && docker run -p 80:80 a"`,
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, `{"`+name+`":`+v+`}`, redacted(t, `{"`+name+`":`+v+`}`)) })
	}
}

// Each case has its secret between « and ».
func TestCredentialsAreKnownByShape(t *testing.T) {
	for name, text := range map[string]string{
		"URL":                     "postgres://app:«p@ss»@db:5432/app",
		"URL with a slash":        "postgres://app:«p/ss»@db:5432/app",
		"pair in YAML":            "env:\n- name: DB_PASSWORD\n  value: «x»\n- name: A\n  value: x\n",
		"pair, value first":       `[{"Value":"«x»","Name":"API_TOKEN"}]`,
		"pair in JSON in JSON":    `{"a":"[{\"value\":\"«abc»\",\"name\":\"TOKEN\"}]"}`,
		"YAML in JSON":            `{"a":"kind: Secret\nstringData:\n  k: «abc»\n"}`,
		"YAML block":              "password: |\n  «a\n  b»\nuser: x\n",
		"Secret in a stream":      "kind: A\n---\nkind: Secret\ndata:\n  k: «eA==»\n",
		"Secret in a script":      "#!/bin/sh\nkubectl apply -f - <<EOF\nkind: Secret\nstringData:\n  k: «x»\nEOF\n",
		"mysql":                   "mysql -u root \\\n  -p«abc» app",
		"XML setting":             `<add key="DbPassword" value="«abc»"/>`,
		"template":                "{{- if .x }}\n- name: DB_PASSWORD\n  value: «abc»\n{{- end }}\n",
		"word inside a name":      "API_TOKEN_GITHUB=«xQ9zK3m2» TOKEN_ISSUER=example",
		"digits and a slash":      "postgres://u:«12/ab»@h/db",
		"Redis":                   "port 6379\nrequirepass «abc»\n",
		"chpasswd":                "echo 'ann:«a b»' | sudo chpasswd",
		"curl":                    "curl -s -u 'ann:«a b»' h",
		"SQL":                     "ALTER USER a IDENTIFIED BY '«abc»';",
		"login":                   "az login --service-principal -u a -p «abc»",
		"sshpass":                 "sshpass -p «abc» ssh -p 22 h",
		"standard input":          "echo \"«abc»\" | docker login --password-stdin",
		"PowerShell":              "ConvertTo-SecureString -String '«abc»' -AsPlainText",
		"token as a user":         "https://«0123456789abcdef01234567»@example.com/r.git",
		"MySQL source":            "app:«pw»@tcp(db:3306)/app",
		"query":                   "https://h/?token=«abc»&page=2",
		"signed URL":              "https://h/b?sv=1&sig=«0123456789abcdef%3D»",
		"connection string":       "Server=db;Password=«a;1»;User Id=app",
		"shell":                   "export DB_PASSWORD=«a&b»\nrun",
		"quoted":                  "password = \"«a \\\" b»\" # x",
		"option":                  "login --password «abc» --quiet",
		"YAML":                    "auth:\n  adminPassword: «a,b c»\n  user: x",
		"JSON":                    `{"apiKey":"«abc»","n":1}`,
		"JSON inside JSON":        `{"k":"{\"password\":\"«abc»\"}"}`,
		"Python":                  `{'password':'«abc»'}`,
		"XML":                     "<AdminPassword>«abc»</AdminPassword>",
		"container definition":    `[{"name":"API_TOKEN","value":"«abc»"}]`,
		"header":                  "curl -H 'X: Bearer «abc1defghijkl»'",
		"private key":             "a\n«-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----»\nb",
		"private key without end": "«-----BEGIN PRIVATE KEY-----\nabc»",
		"web token":               "x «eyJhbGciOiJub25l.eyJzdWIiOiIxIn0.abc»",
		"AWS key id":              "x «AKIA" + strings.Repeat("A", 16) + "»",
		"GitHub token":            "x «ghp_" + strings.Repeat("a", 36) + "»",
		"Slack webhook":           "https://hooks.slack.com/services/«T0/B0/abc»",
		"base64":                  "«" + base64Of("#!/bin/sh\nPASSWORD=abc") + "»",
	} {
		t.Run(name, func(t *testing.T) {
			before, rest, _ := strings.Cut(text, "«")
			secret, after, _ := strings.Cut(rest, "»")
			assert.Equal(t, `{"x":`+quote(before+"(hidden#1)"+after)+`}`, redacted(t, `{"x":`+quote(before+secret+after)+`}`))
		})
	}
}
