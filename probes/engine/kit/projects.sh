# shellcheck shell=sh disable=SC2154,SC2016
# Small real projects, for toolchain.sh. publish_FORMAT NAME puts version 1.0.0 in the registry, and
# each package has a word that is its name.

# lines FILE LINE...
lines() {
    case $1 in */*) mkdir -p "${1%/*}" ;; esac
    printf '%s\n' "$@" | sed 1d >"$1"
}

# each FORMAT NAME...: the format, in which %s is the name, for each of them.
each() {
    format=$1
    shift
    for name; do echo "$format" | sed "s/%s/$name/g"; done
}

scratch() {
    cd "$(mktemp -d "$TMPDIR/XXXXXX")" || return
}

sha256() {
    shasum -a 256 <"$1" | cut -d ' ' -f 1
}

with_password() {
    echo "https://person:$PASSWORD@${REGISTRY#https://}$1"
}

# JavaScript.

publish_npm() (
    scratch
    lines package/package.json "{\"name\": \"$1\", \"version\": \"1.0.0\"}"
    lines package/index.js "exports.word = '$1'"
    mkdir -p "$WWW/$1/-"
    tar -czf "$WWW/$1/-/$1-1.0.0.tgz" package
    sum=$(openssl dgst -sha512 -binary "$WWW/$1/-/$1-1.0.0.tgz" | openssl base64 -A)
    lines "$WWW/$1/index.json" "{\"name\": \"$1\", \"dist-tags\": {\"latest\": \"1.0.0\"}," \
        '"time": {"modified": "2024-01-01T00:00:00.000Z", "1.0.0": "2024-01-01T00:00:00.000Z"},' \
        "\"versions\": {\"1.0.0\": {\"name\": \"$1\", \"version\": \"1.0.0\", \"dist\":" \
        "{\"tarball\": \"$REGISTRY/$1/-/$1-1.0.0.tgz\", \"integrity\": \"sha512-$sum\"," \
        "\"shasum\": \"$(shasum <"$WWW/$1/-/$1-1.0.0.tgz" | cut -d ' ' -f 1)\"}}}}"
)

node_sources() {
    lines package.json '{"name": "project", "version": "1.0.0", "private": true,' \
        '"scripts": {"test": "node test.js"},' \
        "\"dependencies\": {$(each '"%s": "1.0.0"' "$@" | paste -sd , -)}}"
    each "require('assert').equal(require('%s').word, '%s')" "$@" >test.js
    lines .gitignore node_modules .pnp.* .yarn/install-state.gz
}

settings_npm() {
    lines "$HOME/.npmrc" "registry=$REGISTRY/" "${REGISTRY#https:}/:_authToken=$PASSWORD" \
        update-notifier=false
}
settings_pnpm() { settings_npm; }
settings_yarn() { settings_npm && lines "$HOME/.yarnrc" "registry \"$REGISTRY/\""; }
settings_bun() { settings_npm; }
settings_berry() {
    lines "$HOME/.yarnrc.yml" "npmRegistryServer: \"$REGISTRY\"" "npmAuthToken: $PASSWORD" \
        'npmAlwaysAuth: true' 'enableTelemetry: false'
}

project_npm() { node_sources "$@" && as_person npm install --no-audit; }
project_pnpm() { node_sources "$@" && as_person pnpm install; }
# As root, Yarn takes /usr/local/share for its home, unless it thinks that root is faked.
project_yarn() { node_sources "$@" && as_person FAKEROOTKEY=1 yarn install; }
project_bun() { node_sources "$@" && as_person bun install; }

# As such projects do, it commits the release of Yarn that it uses.
project_berry() {
    node_sources "$@"
    lines .yarnrc.yml 'yarnPath: .yarn/releases/yarn.cjs'
    mkdir -p .yarn/releases
    cp "$(command -v yarn-berry)" .yarn/releases/yarn.cjs
    : >yarn.lock
    as_person yarn install
}

settings_husky() { settings_npm; }

project_husky() {
    project_npm "$@"
    lines .lintstagedrc.json '{"notes": "node hook.js"}'
    lines hook.js 'console.log("the hook ran")'
    lines .husky/pre-commit 'lint-staged --verbose'
}

hooks_husky() { as_person husky; }

# Python.

publish_wheel() (
    scratch
    lines "$1.py" "word = '$1'" 'def main(): print("the hook ran")'
    lines "$1-1.0.0.dist-info/METADATA" 'Metadata-Version: 2.1' "Name: $1" 'Version: 1.0.0'
    lines "$1-1.0.0.dist-info/WHEEL" 'Wheel-Version: 1.0' 'Root-Is-Purelib: true' 'Tag: py3-none-any'
    lines "$1-1.0.0.dist-info/entry_points.txt" '[console_scripts]' "$1 = $1:main"
    lines "$1-1.0.0.dist-info/RECORD" "$1.py,," "$1-1.0.0.dist-info/RECORD,,"
    wheel=$1-1.0.0-py3-none-any.whl
    mkdir -p "$WWW/simple/$1"
    python3 -m zipfile -c "$WWW/$wheel" ./*
    lines "$WWW/simple/$1/index.html" \
        "<!DOCTYPE html><a href=\"$REGISTRY/$wheel#sha256=$(sha256 "$WWW/$wheel")\">$wheel</a>"
)

python_sources() {
    lines test_words.py 'import unittest' "$(each 'import %s' "$@")" 'class Words(unittest.TestCase):' \
        '    def test_words(self):' "$(each "        self.assertEqual(%s.word, '%s')" "$@")"
    lines .gitignore __pycache__
}

pyproject() {
    lines pyproject.toml '[project]' 'name = "project"' 'version = "1.0.0"' 'requires-python = ">=3.9"' \
        "dependencies = [$(each '"%s"' "$@" | paste -sd , -)]"
}

settings_pip() {
    lines "$HOME/.config/pip/pip.conf" '[global]' "index-url = $(with_password /simple)" \
        'disable-pip-version-check = true'
}

project_pip() {
    python_sources "$@"
    each '%s==1.0.0' "$@" >requirements.txt
    as_person python3 -m pip install -q --target "$(mktemp -d "$TMPDIR/XXXXXX")" -r requirements.txt
}

settings_precommit() { settings_pip; }

project_precommit() {
    project_pip "$@"
    lines .pre-commit-config.yaml 'repos: [{repo: local, hooks: [{id: kept, name: kept, entry: kept,' \
        '  language: python, additional_dependencies: [kept], verbose: true}]}]'
}

hooks_precommit() { as_person pre-commit install --install-hooks; }

settings_uv() {
    lines "$HOME/.config/uv/uv.toml" 'python-downloads = "never"' '[[index]]' \
        "url = \"$(with_password /simple)\"" 'default = true'
}

project_uv() {
    python_sources "$@"
    pyproject "$@"
    as_person uv sync
}

settings_poetry() {
    lines "$HOME/.config/pypoetry/auth.toml" '[http-basic.ours]' 'username = "person"' \
        "password = \"$PASSWORD\""
    lines "$HOME/.config/pypoetry/config.toml" '[keyring]' 'enabled = false'
}

project_poetry() {
    python_sources "$@"
    pyproject "$@"
    printf '%s\n' '[tool.poetry]' 'package-mode = false' '[[tool.poetry.source]]' 'name = "ours"' \
        "url = \"$REGISTRY/simple\"" >>pyproject.toml
    as_person poetry install
}

# Rust.

publish_crate() (
    scratch
    lines "$1-1.0.0/Cargo.toml" '[package]' "name = \"$1\"" 'version = "1.0.0"'
    lines "$1-1.0.0/src/lib.rs" "pub const WORD: &str = \"$1\";"
    tar -czf "$WWW/$1-1.0.0.crate" "$1-1.0.0"
    lines "$WWW/index/config.json" "{\"dl\": \"$REGISTRY/{crate}-{version}.crate\"}"
    lines "$WWW/index/$(echo "$1" | sed 's|\(..\)\(..\).*|\1/\2/&|')" \
        "{\"name\":\"$1\",\"vers\":\"1.0.0\",\"deps\":[],\"features\":{},\"yanked\":false,\"cksum\":\"$(sha256 "$WWW/$1-1.0.0.crate")\"}"
)

# Comes before any call of cargo, since rustup's would make an empty ~/.rustup.
link_rustup() {
    rustup=$(dirname "$(command -v cargo)")/../../.rustup
    [ ! -d "$rustup" ] || ln -sfn "$rustup" "$HOME/.rustup"
}

settings_cargo() {
    lines "$HOME/.cargo/config.toml" '[source.crates-io]' 'replace-with = "ours"' '[source.ours]' \
        "registry = \"sparse+$REGISTRY/index/\"" '[registry]' "token = \"$PASSWORD\""
    link_rustup
}

project_cargo() {
    lines Cargo.toml '[package]' 'name = "project"' 'version = "1.0.0"' 'edition = "2021"' \
        '[lib]' 'doctest = false' '[dependencies]' "$(each '%s = "1"' "$@")"
    lines src/lib.rs "$(each '#[test] fn has_%s() { assert_eq!(%s::WORD, "%s"); }' "$@")"
    lines .gitignore target
    as_person cargo fetch
}

# Go. It sends "localhost" past every proxy, and does not know the capital.

publish_module() (
    scratch
    module=example.test/$1
    lines "$module@v1.0.0/go.mod" "module $module"
    lines "$module@v1.0.0/word.go" "package $1" "const Word = \"$1\""
    lines "$WWW/$module/@v/v1.0.0.mod" "module $module"
    lines "$WWW/$module/@v/v1.0.0.info" '{"Version": "v1.0.0"}'
    perl -MIO::Compress::Zip=zip -e 'my $to = shift; zip \@ARGV, $to or die' \
        "$WWW/$module/@v/v1.0.0.zip" "$module@v1.0.0"/*
)

settings_go() {
    as_person go telemetry off
    as_person go env -w GOPROXY="$(with_password | sed s/localhost/Localhost/)" GOSUMDB=off \
        GOTOOLCHAIN=local GOFLAGS=-modcacherw CGO_ENABLED=0
}

project_go() {
    lines go.mod 'module example.test/project' 'go 1.21' "$(each 'require example.test/%s v1.0.0' "$@")"
    lines words_test.go 'package project' 'import "testing"' "$(each 'import "example.test/%s"' "$@")" \
        'func TestWords(t *testing.T) {' "$(each 'if %s.Word != "%s" { t.Fail() }' "$@")" '}'
    as_person GODEBUG=x509sslcertoverrideplatform=1 go mod tidy
}

# Java. The plugins and JUnit come from the system's own Maven repository.

SYSTEM_MAVEN=/usr/share/maven-repo

publish_jar() (
    scratch
    lines Word.java "package $1;" "public class Word { public static String word = \"$1\"; }"
    lines "$WWW/maven/test/$1/1.0.0/$1-1.0.0.pom" '<project><modelVersion>4.0.0</modelVersion>' \
        "<groupId>test</groupId><artifactId>$1</artifactId><version>1.0.0</version></project>"
    javac -d classes Word.java
    jar cf "$WWW/maven/test/$1/1.0.0/$1-1.0.0.jar" -C classes .
    [ -e "$SERVER/roots.p12" ] && exit
    ln -s "$SYSTEM_MAVEN"/* "$WWW/maven/"
    keytool -importcert -noprompt -file "$SERVER/ca.pem" -keystore "$SERVER/roots.p12" -storepass public
)

# The JVM takes its home from the system's list of users.
java_person() {
    as_person JAVA_TOOL_OPTIONS="-Duser.home=$HOME -Djavax.net.ssl.trustStore=$SERVER/roots.p12
        -Djavax.net.ssl.trustStorePassword=public" "$@"
}

java_sources() {
    lines src/test/java/WordsTest.java 'public class WordsTest { @org.junit.Test public void words() {' \
        "$(each 'org.junit.Assert.assertEquals("%s", %s.Word.word);' "$@")" '} }'
    lines .gitignore target build .gradle
}

settings_maven() {
    lines "$HOME/.m2/settings.xml" '<settings><servers><server><id>ours</id><username>person</username>' \
        "<password>$PASSWORD</password></server></servers><mirrors><mirror><id>ours</id>" \
        "<mirrorOf>*</mirrorOf><url>$REGISTRY/maven</url></mirror></mirrors></settings>"
}

project_maven() {
    java_sources "$@"
    lines pom.xml '<project><modelVersion>4.0.0</modelVersion><groupId>test</groupId>' \
        '<artifactId>project</artifactId><version>1</version><properties>' \
        '<maven.compiler.release>11</maven.compiler.release></properties><dependencies>' \
        "$(each '<dependency><groupId>test</groupId><artifactId>%s</artifactId><version>1.0.0</version></dependency>' "$@")" \
        '<dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency>' \
        "</dependencies><build><plugins>$(for plugin in resources compiler surefire; do
            version=$(find "$SYSTEM_MAVEN/org/apache/maven/plugins/maven-$plugin-plugin" -name '*.jar' |
                sed 's/.*-\(.*\)\.jar/\1/' | sort -V | tail -n 1)
            echo "<plugin><artifactId>maven-$plugin-plugin</artifactId><version>$version</version></plugin>"
        done)</plugins></build></project>"
    [ "$PWD" = "$CHECKOUT" ] || java_person mvn -B -q test
}

settings_gradle() {
    lines "$HOME/.gradle/gradle.properties" org.gradle.daemon=false "oursPassword=$PASSWORD"
}

project_gradle() {
    java_sources "$@"
    lines gradle.properties systemProp.http.nonProxyHosts= # or the JVM sends localhost past the proxy
    lines settings.gradle "rootProject.name = 'project'"
    lines build.gradle "plugins { id 'java' }" "repositories { maven { url = '$REGISTRY/maven' } }" \
        "dependencies { testImplementation 'junit:junit:4.x'" "$(each "implementation 'test:%s:1.0.0'" "$@")" '}'
    [ "$PWD" = "$CHECKOUT" ] || java_person gradle -q test
}

# Ruby.

publish_gem() (
    scratch
    lines "lib/$1.rb" "\$$1 = '$1'"
    lines spec "Gem::Specification.new('$1', '1.0.0') { |s| s.summary = s.author = 'a'; s.files = Dir['lib/*'] }"
    mkdir -p "$WWW/gems"
    gem build -q spec -o "$WWW/gems/$1-1.0.0.gem"
    lines "$WWW/info/$1" --- "1.0.0 |checksum:$(sha256 "$WWW/gems/$1-1.0.0.gem")"
    [ -e "$WWW/versions" ] || lines "$WWW/versions" 'created_at: 2024-01-01T00:00:00Z' ---
    echo "$1 1.0.0 $(openssl md5 -r <"$WWW/info/$1" | cut -d ' ' -f 1)" >>"$WWW/versions"
)

settings_bundler() {
    lines "$HOME/.bundle/config" --- "BUNDLE_LOCALHOST: \"person:$PASSWORD\"" 'BUNDLE_JOBS: "1"'
    [ "$HOME" = "$WORLD/elsewhere/colleague" ] || give "GEM_HOME=$HOME/gems"
}

project_bundler() {
    lines Gemfile "source '$REGISTRY'" "$(each "gem '%s'" "$@" rake)"
    lines Rakefile 'task :test do' "$(each "require '%s'; raise unless \$%s == '%s'" "$@")" end
    as_person GEM_HOME="$HOME/gems" bundle install
}
